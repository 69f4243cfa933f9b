// All that the page itself says, in the language of the request.

import { report } from "./payload.js";

const ENGLISH = {
  by: "Requested by",
  at: "Generated",
  question: "Request",
  query: "Asked as",
  source: "Source",
  limitation: "Scope",
  id: "Report",
  rows: "Rows",
  filter: "Filter rows",
  download: "Download CSV",
  print: "Print",
  sum: "Total",
  mean: "Mean",
  median: "Median",
  min: "Lowest",
  max: "Highest",
  blank: "(blank)",
  nothing: "No rows.",
  unfiltered: "No filter",
  filtered: "Filter: “{}”",
  part: "Columns, part {} of {}",
  more: "The chart shows the table's first {} of {} rows.",
  strays: "{}: cells that cannot be counted, such as “{}”, are left out of the figures ({}).",
  mixed: "{}: there is no total, because the rows differ in {}.",
  subtotals: "Rows that are totals of other rows are left out of the figures ({}).",
  doubted:
    "Rows such as “{}” are named like totals, but are no sum of others and are counted ({}).",
  failed: "A call of {} did not succeed, so rows may be missing.",
};

/** @type {typeof ENGLISH} */
const KOREAN = {
  by: "요청자",
  at: "생성 시각",
  question: "요청",
  query: "조회 질문",
  source: "출처",
  limitation: "범위",
  id: "리포트",
  rows: "행",
  filter: "행 검색",
  download: "CSV 다운로드",
  print: "인쇄",
  sum: "합계",
  mean: "평균",
  median: "중앙값",
  min: "최저",
  max: "최고",
  blank: "(빈 값)",
  nothing: "행이 없습니다.",
  unfiltered: "필터 없음",
  filtered: "필터: “{}”",
  part: "열 묶음 {} / {}",
  more: "차트는 표의 처음 {}행을 보여 줍니다(전체 {}행).",
  strays: "{}: “{}” 등 계산할 수 없는 값 {}개는 집계에서 제외했습니다.",
  mixed: "{}: 행마다 {} 값이 달라 합계를 내지 않았습니다.",
  subtotals: "다른 행의 합계인 {}개 행은 집계에서 제외했습니다.",
  doubted: "“{}” 등 {}개 행은 이름은 합계이지만 다른 행의 합과 달라 집계에 포함했습니다.",
  failed: "{} 호출이 성공하지 못해 일부 행이 빠졌을 수 있습니다.",
};

const isKorean = /\p{Script=Hangul}/u.test(`${report.question}${report.title}`);
export const language = isKorean ? "ko" : "en";

/**
 * @param {keyof typeof ENGLISH} key
 * @param {(string | number)[]} facts Each takes the place of the next `{}`.
 */
export function say(key, ...facts) {
  return (isKorean ? KOREAN : ENGLISH)[key].replaceAll("{}", () => String(facts.shift()));
}
