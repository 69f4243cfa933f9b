export async function doctor(
  _pipeline: object,
  _invocation: object,
  _stop: AbortController,
): Promise<number> {
  throw new Error("NotImplemented");
}
