export async function serveHttp(
  _pipeline: object,
  _address: string,
  _stop: AbortController,
): Promise<number> {
  throw new Error("NotImplemented");
}
