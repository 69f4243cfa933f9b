input: Hello
model:
  - call:
      - {the_password_is_swordfish: {}}
      - {mail kim@example.com: {}}
      - {a_very_long_name_a_very_long_name_a_very_long_name_a_very_long_name_a_very_long_name_: {}}
  - say: Hello.
expect: {stop_reason: completed}
