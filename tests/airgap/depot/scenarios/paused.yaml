input: Where is P-2?
model:
  - call: {get_parcel: {id: P-2}}
expect: {stop_reason: approval_required}
