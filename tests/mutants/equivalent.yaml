# Mutants that survived and change no behaviour, by file and id. The judgments are model-labelled.
# A mutant that only changes speed is listed too. One that changes any message is not.
core/model.ts:
  "1295113cdd":
    change: "message.opaque = «slots.length > 0 → true» ? slots : null;"
    reason: "A reply with no slots has no text and no call, and every provider writes that alike for [] and null."
intake.py:
  "e4ce558711":
    change: "«state = None → state = \"\"»"
    reason: "A text is no more an object than None is, so the same refusal follows."
values/patterns/automaton.ts:
  "5c31bf85d2":
    change: "return «threads.length > 0 → threads.length >= 0» ? this.#state(threads, kind) : null;"
    reason: "A state with no thread never accepts, so the scan only takes longer."
  "a1a4d21510":
    change: "for (const { moves, reaches } of this.#states.values()) «{ moves.clear(); reaches.clear(); } → {}»"
    reason: "The old states are then freed later. Their moves stay true."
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
values/url.ts:
  "9320d58020":
    change: "const [, written = «\"\" → \"Stryker was here!\"», place = \"\", rest = \"\"] = HTTP_URL.exec(text) ?? [];"
    reason: "Without a match the authority is empty too, and the URL is refused before the scheme is read."
