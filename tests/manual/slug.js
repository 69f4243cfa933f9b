export function main({ title }) {
  return title.toLowerCase().replace(/\W+/g, "-");
}
