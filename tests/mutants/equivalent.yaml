# Mutants that survived and change no behaviour, by file and id. The judgments are model-labelled.
# A mutant that is only a little slower is listed too. One that changes any message is not.
core/model.ts:
  "1295113cdd":
    change: "message.opaque = «slots.length > 0 → true» ? slots : null;"
    reason: "A reply with no slots has no text and no call, and every provider writes that alike for [] and null."
core/output.ts:
  "47a4b47fe9":
    change: "if (text.startsWith(FENCE) && text.endsWith(FENCE) && text.includes(«\"\\n\" → \"\"»)) {"
    reason: "A fence with no line break is not JSON either way."
core/tools/arguments.ts:
  "be54a25552":
    change: "if («doubtful.length > 0 → doubtful.length >= 0» && (yield* validating(schema, args)).length > 0) {"
    reason: "With no doubtful null, both ways leave the arguments as they are."
core/tools/batch.py:
  "41de262507":
    change: "«\"ToolResultEvent\" → \"XXToolResultEventXX\"», {**event, **told, \"stop\": outcome.stop and outcome.stop.reason}"
    reason: "The first argument of cast is only for the type checker."
  "7fedaac0e2":
    change: "«branch.artifacts += outcome.artifacts or [] → branch.artifacts = outcome.artifacts or []»"
    reason: "A call's own branch has no artifacts before this line."
core/tools/batch.ts:
  "90ec78915a":
    change: "const steps = group.map((each) => (\"step\" in each ? each.step : «\"\" → \"Stryker was here!\"»));"
    reason: "A refused call has no effect and no work, so its step is never used."
flows/agent/judge.py:
  "bf87ef3175":
    change: "scores[criterion[\"name\"]] = «cast(\"float\", value_at(grades, \"scores\", criterion[\"name\"])) → cast(None, value_at(grades, \"scores\", criterion[\"name\"]))»"
    reason: "The first argument of cast is only for the type checker."
flows/agent/report/people.py:
  "7855e5ff5d":
    change: "return replace(people[\"individual\"], \"\", identifier, lambda _: «\"0\" → \"XX0XX\"»)"
    reason: "Every digit is replaced and the text is in lower case, so neither mark can meet its like."
flows/agent/report/people.ts:
  "5fd8d3a903":
    change: "const pieces = word ? text.split(word) : «[] → [\"Stryker was here\"]»;"
    reason: "One piece has no neighbour, like none."
flows/graph/branches.py:
  "b9eb59b5e7":
    change: "works = (_run_branch(branch, part, run) for branch, part in «zip(branches, parts, strict=True) → zip(branches, parts, )»)"
    reason: "There is one branch for each part, so the lengths are always equal."
flows/graph/nodes.ts:
  "48e4bf3226":
    change: "if («!(error instanceof JsonError) → false») throw error;"
    reason: "Evaluating a template throws no other error that compute lets through."
intake.py:
  "e4ce558711":
    change: "«state = None → state = \"\"»"
    reason: "A text is no more an object than None is, so the same refusal follows."
intake.ts:
  "c3ac1377de":
    change: "const [name, kind, data] = [given.name, given.media_type || «\"\" → \"Stryker was here!\"», asBytes(given.data)];"
    reason: "Any text that is no media type counts as none."
journal/recording.ts:
  "5d6bc0d115":
    change: "return «step === undefined → false» ? null : (this.questions.get(step) as Unanswered);"
    reason: "It gives undefined for null, and the only caller tests for either."
protocol/providers/messages.py:
  "101726f048":
    change: "return «[] if message[\"role\"] == \"assistant\" else message.get(\"attachments\", []) → [] if (message[\"role\"] == \"assistant\") and False else message.get(\"attachments\", [])»"
    reason: "An assistant's message never has attachments."
values/json.ts:
  "3eaa52cdde":
    change: "const hasSurrogate = «ESCAPED_SURROGATE.test(text) || !text.isWellFormed() → true»;"
    reason: "Every text then takes the slower way, which leaves a well-formed one as it is."
values/large-json.ts:
  "4cf1ab2cd0":
    change: "for (let at = 0; «at < piece.length → at >= piece.length»; at += 1) {"
    reason: "No piece is found, and the members are then read one by one."
  "8a5c9261f2":
    change: "if («text.length <= PIECE_CHARACTERS → false») return parse(text);"
    reason: "A short text is then read in pieces, to the same value. No caller shows why a text was refused."
values/large_json.py:
  "3207819866":
    change: "if end >= «0 → 1»:"
    reason: "A piece starts after a bracket, so it cannot end at 0."
  "5e21699fb5":
    change: "if end« >= 0 → > 0»:"
    reason: "A piece starts after a bracket, so it cannot end at 0."
  "37b8bdd7e0":
    change: "«level -= 1 → level += 1»"
    reason: "Pieces only end sooner, and the members are then read one by one."
values/media.py:
  "414735ba2e":
    change: "extension = lower(name.rpartition(\".\")[2]) if \".\" in name else «\"\" → \"XXXX\"»"
    reason: "Neither text is a known extension."
values/media.ts:
  "19f075b80a":
    change: "[\"image/webp\", «/^RIFF.{4}WEBP/s → /RIFF.{4}WEBP/s»],"
    reason: "Only 12 bytes are read, which is the length of the pattern."
values/patterns/automaton.py:
  "657902656e":
    change: "self._remember(«len(waiting) + 1 → len(waiting) - 1»)"
    reason: "Only the moment changes at which the remembered states are dropped."
  "dd486a355e":
    change: "if self._remembered« > _MOST_REMEMBERED → >= _MOST_REMEMBERED»:"
    reason: "Only the moment changes at which the remembered states are dropped."
values/patterns/automaton.ts:
  "5c31bf85d2":
    change: "return «threads.length > 0 → threads.length >= 0» ? this.#state(threads, kind) : null;"
    reason: "A state with no thread never accepts, so the scan only takes longer."
  "a1a4d21510":
    change: "for (const { moves, reaches } of this.#states.values()) «{ moves.clear(); reaches.clear(); } → {}»"
    reason: "The old states are then freed later. Their moves stay true."
  "96128954ac":
    change: "return «threads.length > 0 → true» ? this.#state(threads, kind) : null;"
    reason: "A state with no thread never accepts, so the scan only takes longer."
  "0d84542751":
    change: "if («this.#remembered > MOST_REMEMBERED → this.#remembered >= MOST_REMEMBERED») {"
    reason: "The remembered moves are forgotten one step sooner."
  "8b90f2babd":
    change: "function compareThreads(left: Thread, right: Thread): number «{ const [ours, theirs] = [left, right].map(({ at … number !== theirs[index]); return first < 0 ? 0 : (ours[first] as number) - (theirs[first] as number); } → {}»"
    reason: "These threads have no order of preference, so only more states are made."
values/patterns/program.py:
  "c5b7ae7e44":
    change: "source = «inside[0].source if is_single and isinstance(inside[0], Character) else None → inside[0].source if (is_single and isinstance(inside[0], Character)) and False else None»"
    reason: "A lookaround of one character then takes the general way, to the same answer."
values/patterns/program.ts:
  "4a53c8f367":
    change: "this.start = { at: this.#add(tree, 0), owed: «[] → [\"Stryker was here\"]», spare: [], idle: false };"
    reason: "Only the counts that a repeat has pushed are ever read."
  "9bbe3c19f0":
    change: "this.start = { at: this.#add(tree, 0), owed: [], spare: «[] → [\"Stryker was here\"]», idle: false };"
    reason: "Only the counts that a repeat has pushed are ever read, and the extra one is equal in all threads."
  "a568e5c297":
    change: "this.start = { at: this.#add(tree, 0), owed: [], spare: [], idle: «false → true» };"
    reason: "The flag is read only after a turn has set it anew."
  "af68416272":
    change: "const source = isSingle && «inside[0]?.kind → inside[0].kind» === \"character\" ? inside[0].source : null;"
    reason: "With isSingle, the first node exists."
  "428d31f9e1":
    change: "const source = isSingle && inside[0]?.kind === «\"character\" → \"\"» ? inside[0].source : null;"
    reason: "A lookaround of one character then takes the general way, to the same answer."
values/url.ts:
  "9320d58020":
    change: "const [, written = «\"\" → \"Stryker was here!\"», place = \"\", rest = \"\"] = HTTP_URL.exec(text) ?? [];"
    reason: "Without a match the authority is empty too, and the URL is refused before the scheme is read."
