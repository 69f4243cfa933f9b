"""What one engine has and the other lacks. All else has a twin of the same name, in the same order.

A name belongs here only if the other language or its library does the job by itself.
"""

# Node has one event loop, and Python's MCP SDK keeps its own sessions, which need only be bounded.
# The relay is a Node program, and the compiler and the gateway are Python programs.
# Node compiles WebAssembly by itself, and runs it off the event loop only in a worker.
# Only Python has an event loop that cannot start a process.
# Only JavaScript is bundled into applications, and Python keeps its bytecode by itself.
MODULES = {
    "python": (
        "world/event-loops",
        "world/threads",
        "world/mcp/threaded",
        "serve/mcp/session-table",
        "host/",
        "world/code/cache",
        "world/code/native",
    ),
    "node": (
        "serve/mcp/sessions",
        "world/http/waiting",
        "world/semaphore",
        "relay/",
        "world/code/worker",
        "host/",
    ),
}

# By module: the names in Python alone, and those in Node alone.
NAMES = {
    # What one language has built in
    "core/endings": ("", "Stop.with"),
    "core/tools/arguments": ("", "put"),
    "intake": ("isList", "readStart"),
    "journal/file": ("", "isFile"),
    "journal/lock": ("", "isSameStat"),
    "json-lines": ("writeWhole", ""),
    "offsets": ("units", "bisect"),
    "options": ("", "lentMember"),
    "protocol/files": ("", "comparingBy"),
    "protocol/result": ("Result.output", ""),
    "protocol/steps": ("", "comparePositions"),
    "serve/base/console": ("asTyped", "standardOutput quietly"),
    "serve/base/functions": ("import function", "importFile functionIn printElsewhere"),
    "serve/cli/terminal": ("", "isTerminal"),
    "serve/command": ("loadingWithoutGc", ""),
    "serve/doctor/probes": ("", "finding"),
    "values/json": (
        "writeNatively write writeDouble",
        "isObject member fromEntries closingQuote decodeExactly pairUp typeName refuseType",
    ),
    "values/patterns/automaton": ("", "compareThreads"),
    "values/schema": ("", "passed extend"),
    "world/credentials": ("", "partition strip stripEnd"),
    "world/escapes": ("captured", ""),
    "world/files": ("", "unquote asBytes"),
    "world/http/address": ("", "joinBits"),
    "world/http/body": ("", "count"),
    "world/http/certificate": ("", "isAmong hasWeakKey hasWeakSignature"),
    "world/http/legacy-charsets": ("decodeEach converter byCodec asShiftJis decodeModes", ""),
    "world/http/lent": ("", "cameBeforeSending"),
    "world/http/tls": ("Tls.flush", "Tls.checkCertificate"),
    "world/mcp/process": ("", "Group.signal"),
    "world/mcp/protocol": ("", "isFault"),
    "world/secrets": ("", "longOccurrences"),
    "world/variables": ("", "fillPieces own"),
    # asyncio, against promises, streams and signals
    "pipeline": ("Pipeline.arun Pipeline.astream Pipeline.aresume Pipeline.aclose", ""),
    "serve/base/reading": ("mcpMessage pruned", "splitAtLineEnds"),
    "streams": ("", "iterate"),
    "world/code/machine": ("Machine.stopAll inThread", "Machine.start exchange"),
    "world/http/auth": ("", "Grant.turn"),
    "world/http/compression": ("", "Inflater.used Inflater.read Inflater.close"),
    "world/http/connection": ("", "closingOnAbort"),
    "world/http/exchange": ("", "isSame"),
    "world/http/tcp": ("Tcp.sendRest", "Tcp.receive Tcp.end"),
    "world/live": ("LiveWorld.untilInterrupted expireOn", ""),
    "world/outlet": ("", "Flag.set Flag.wait"),
    "world/mcp/child": (
        "Child.connectionMade Child.pipeDataReceived Child.pipeConnectionLost Child.processExited "
        "Child.connectionLost Lines.feed Lines.add inputOf settle",
        "Child.start readLines",
    ),
    # httpx and uvicorn, against node:http
    "serve/http/gates": ("replaying", "withSignal"),
    "serve/http/listener": ("hangUp Server.captureSignals", "answer"),
    "world/http/round-trip": ("originUrl", ""),
    "world/http/transport": (
        "Transport.handleAsyncRequest Transport.aclose Body.aclose",
        "Transport.send Transport.close",
    ),
    # The two MCP SDKs
    "serve/mcp/server": ("asSdkResult", ""),
    "serve/mcp/stdio": ("isProbe answerProbe", ""),
}
