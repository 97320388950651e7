# Reads pieces of R code from stdin, each ended by a form feed, and runs none of them.
# Writes a line for each: "!" if it does not parse, or else its parse data.

describe <- function(code) {
  rows <- utils::getParseData(parse(text = code, keep.source = TRUE), includeText = FALSE)
  fields <- rows[c("id", "parent", "token", "line1", "col1", "line2", "col2")]
  paste(do.call(paste, as.list(fields)), collapse = "\t")
}

input <- file("stdin")
pieces <- strsplit(paste(readLines(input), collapse = "\n"), "\f", fixed = TRUE)[[1]]
close(input)
for (code in pieces) {
  writeLines(tryCatch(suppressWarnings(describe(code)), error = function(error) "!"))
}
