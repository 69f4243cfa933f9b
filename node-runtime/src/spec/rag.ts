/** Retrieval. */

/** The index of an embedded `rag` tool. */
export type Corpus = { passages: string[] };

export type RagCall = { top_k: number };
