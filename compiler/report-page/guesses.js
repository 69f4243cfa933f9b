// What a column is taken to be where the workflow does not say.

import { COMPACT_DATE, DATE, readNumber } from "./notation.js";

// These are tried on a field's name in words. Its last word says most, as in "sales code".
const CODE_NAME =
  /\b(id|no|nr|num|number|code|cd|key|seq|sku|zip|postcode|phone|tel|mobile|fax|account|barcode|ean|upc|isbn|rank|version|status|type|grade|floor|port|lat|lng|lon|latitude|longitude|(emp|dept|user|cust|order|item|zip)(no|id|cd|code))$|(사번|학번|품번|순번|연번|번호|코드|순위|계좌|전화|연락처|등급|구분|아이디|위도|경도|[가-힣](id|no))$/;
const PERIOD_NAME =
  /\b(year|yr|fy|yy|yyyy|month|mm|ym|yymm|yyyymm|ymd|yyyymmdd|date|dt|dttm|day|week|quarter|qtr|period|at|timestamp|ts|hour)$|([연년]도|[연년]월일?|일자|날짜|일시|시각|분기|주차|기준[년월일]|^[연년월일])$/;
// In "sales last year" and "cost per day", a period only qualifies an amount.
const QUALIFIED_PERIOD = /\b(per|this|last|prev|previous|prior|next|to) \w+$|전[년월]|당[년월]/;
const AMOUNT_NAME =
  /\b(amount|amt|total|sum|count|cnt|qty|quantity|cost|price|fee|sales|revenue|profit|income|expense|salary|balance|teu|weight|volume)\b|(익|건|액|금|임|비|료|가|량|수|매출|급여|합계)$/;
const NOT_ADDED_NAME =
  /%|\b(percent|percentage|pct|rate|ratio|rto|share|margin|growth|avg|average|mean|median|min|max|minimum|maximum|p\d\d|per|unit cost|score|rating|index|level|age|temp|temperature|humidity|speed|latency|days|years|cumulative|running)\b|(?<!total )price|[율률]|비중|평균|최[대소고저]|[단주]가|기준가|가격|금리|점수|평점|지수|나이|연령|온도|기온|습도|누적|누계|소요|[인건개]당/;
const UNIT_NAME = /\b(currency|ccy|curr|unit|uom)( code| cd)?$|(통화|화폐|단위)(코드)?$/;
const YEAR = /^(19[5-9]|20[0-3])\d$/;
const NO_VALUE = /^(|[-–—?.]+|#?n\/?a|nan|null|none|nil|tbd|unknown|없음|미정|해당 ?없음)$/i;

/** @param {string} field */
function inWords(field) {
  return field
    .normalize("NFC")
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_\s]+/g, " ")
    .trim()
    .toLowerCase();
}

/** @param {string} field */
export function guessLabel(field) {
  const words = field
    .replaceAll("_", " ")
    .replace(/(?<=[a-z\d])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/(\b|(?<=[가-힣]))id$/i, "ID")
    .replace(/ (percent|pct)$/, "\u00a0%");
  return words.charAt(0).toUpperCase() + words.slice(1) || "–";
}

/**
 * @param {string} field
 * @param {string[]} texts The column's values.
 * @returns {"text" | "code" | "date" | "quantity"}
 */
export function guessKind(field, texts) {
  // A unit in brackets is not the name's last word.
  const name = inWords(field).replace(/ ?\(.*\)$/, "");
  const given = texts.filter((text) => !NO_VALUE.test(text.trim()));
  const others = given.filter((text) => !readNumber(text));
  if (given.length === 0) return "text";
  if (CODE_NAME.test(name.replace(/ ?\d$/, ""))) return "code";
  if (others.length > 0 && given.every((text) => DATE.test(text))) return "date";
  if (others.length * 2 > given.length) return "text";
  if (PERIOD_NAME.test(name) && !QUALIFIED_PERIOD.test(name)) return "date";
  if (AMOUNT_NAME.test(name)) return "quantity";
  if (given.every((text) => COMPACT_DATE.test(text))) return "date";
  if (given.every((text) => YEAR.test(text)) && !name.endsWith("s")) return "date";
  const looksLikeCodes =
    given.some((text) => /^(0\d|\+\d{10})/.test(text)) ||
    others.some((text) => /^(?=.*\d)[\w-]+$/.test(text));
  return looksLikeCodes ? "code" : "quantity";
}

/**
 * Whether the numbers of a field add up to something. Rates, prices and means do not.
 *
 * @param {string} field
 */
export function addsUp(field) {
  return !NOT_ADDED_NAME.test(inWords(field));
}

/**
 * Whether a field says what the numbers of its row are counted in.
 *
 * @param {string} field
 */
export function namesUnit(field) {
  const name = inWords(field);
  return UNIT_NAME.test(name) && !/\b(per|business|org) /.test(name);
}
