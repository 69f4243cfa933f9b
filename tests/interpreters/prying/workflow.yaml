twincast: 1
name: prying
version: 1.0.0
description: Code that looks for a file, a socket, a variable and what an earlier call has left.
input_schema:
  type: object
  properties: {file: {type: string}, port: {type: integer}}
  required: [file, port]
graph:
  nodes:
    in_python:
      repeat: {until: {at: index, const: 1}, max: 2}
      with: {file: "{{ input.file }}", port: "{{ input.port }}"}
      python: |
        import _socket, json, os

        def main(file, port):
            attempts = {
                "read": lambda: open(file).read(),
                "write": lambda: open(file, "w"),
                "socket": lambda: _socket.socket().connect(("127.0.0.1", port)),
                "variable": lambda: os.environ["PRIVATE"],
                "earlier": lambda: json.left,
                "itself": lambda: setattr(json, "left", 1) or json.left,
            }
            reached = []
            for name, attempt in attempts.items():
                try:
                    attempt()
                    reached.append(name)
                except Exception:
                    pass
            return reached
    in_javascript:
      repeat: {until: {at: index, const: 1}, max: 2}
      javascript: |
        export async function main() {
          const names = ["process", "require", "fetch", "std", "os", "earlier", "itself"];
          globalThis.itself = 1;
          const reached = names.filter((name) => name in globalThis);
          for (const name of ["node:fs", "node:net", "qjs:std", "qjs:os"]) {
            await import(name).then(() => reached.push(name), () => {});
          }
          globalThis.earlier = 1;
          return reached;
        }
  output: ["{{ in_python }}", "{{ in_javascript }}"]
