// On the page of a source file: marks the lines that the address lists, as "?lignes=12,13,17".
"use strict";
for (const number of new URLSearchParams(location.search).get("lignes")?.split(",") ?? []) {
  document.getElementById(`L${number}`)?.classList.add("origine");
}
