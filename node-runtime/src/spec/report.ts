/** The report flow. Every pattern here ignores case, but for those of `People`. */

import type { Model } from "./requests.ts";
import type { TextTemplate } from "./templates.ts";

/** A path into a tool's value. Text that is met on the way is read as JSON. */
export type ValuePath = (string | number)[];

/** What the model is sent instead for a request that matches `pattern`. */
export type PlainRequest = { pattern: string; system: string; question: TextTemplate };

/**
 * How a request for a report becomes a question about data.
 *
 * The scope of `question` has `caller`, `earlier` and `request`. A reply that matches `declined`
 * says that no report was asked for after all. Otherwise `instruction` is added to the prompt.
 */
export type Rewriting = {
  trigger: string;
  system: string;
  question: TextTemplate;
  plain?: PlainRequest;
  earlier_messages: number;
  declined: string;
  instruction: string;
};

/**
 * Where a report's rows come from. A row with a `markup_key` or `markup_cell` is not data.
 *
 * `failure` words the stop `no_rows` after a call that failed. Its scope has `tool` and `cause`.
 */
export type RowRules = {
  sources: string[];
  places: ValuePath[];
  columns: string[] | null;
  markup_key: string;
  markup_cell: string;
  failure?: TextTemplate;
};

/** What the workflow says of a column. An engine only passes it on to the renderer. */
export type ReportColumn = { field: string; label?: string; kind?: string; total?: string };

/**
 * How to find the people in a text.
 *
 * Two identifiers have one form if they differ only in what matches `individual`. A `titled` name
 * is surely a person's. An `owner`, to whom the data is said to belong, may as well be a company.
 * A name that matches `in_title` must come from the question or the rows.
 */
export type People = {
  identifier: string;
  individual: string;
  titled: string;
  owner: string;
  in_title?: string;
};

/**
 * How a report gets its title.
 *
 * The scope of `question` has `caller`, `question`, `count` and `rows`. What matches `noise` is
 * removed, in order. A title that then matches `refused` is not used.
 */
export type Titling = {
  system: string;
  question: TextTemplate;
  rows: number;
  noise: string[];
  refused: string;
  characters: number;
  people?: People;
};

/**
 * The tool that makes the page, which is at one of `places` in its value.
 *
 * `named` is false where the compiler chose the tool.
 */
export type Renderer = {
  tool: string;
  argument: string;
  named: boolean;
  places: ValuePath[];
  media_type: string;
};

/** Fixed text for requests that match `language`. `notice` sees `title` and `count`. */
export type Phrases = {
  language: string;
  title: string;
  notice: TextTemplate;
  empty: string;
  limitation: string;
  partial: string;
};

/**
 * How an agent makes a report.
 *
 * `model` offers no tools. The last of `phrases` matches every request. `markup` finds HTML and
 * tables in a model's text, and `text_characters` bounds each quoted text.
 */
export type ReportFlow = {
  model: Model;
  category: string;
  markup: string;
  text_characters: number;
  rewriting: Rewriting;
  rows: RowRules;
  columns?: ReportColumn[];
  titling: Titling;
  renderer: Renderer;
  phrases: Phrases[];
};
