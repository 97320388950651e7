# Every use of knitr's private code. Tried with knitr 1.45 and 1.52.
# nolint start: object_usage_linter.

patch_knitr <- function() {
  knitr <- asNamespace("knitr")
  state$lay_out <- knitr$call_block
  replace_in(knitr, "call_block", serve_steps)
  watch_chunk_options(knitr)
  watch_option_code(knitr)
  watch_other_chunks(knitr)
  # Code that asks for the format cannot serve another one: the driver then runs it for each.
  for (name in c("is_html_output", "is_latex_output", "pandoc_to")) {
    replace_in(knitr, name, noting_format_question(knitr[[name]]))
  }
  watch_format_option(knitr)
}

# Notes the options that the author's code sets, which then hold in every format.
watch_chunk_options <- function(knitr) {
  chunk_options <- knitr$opts_chunk
  set <- chunk_options$set
  chunk_options$set <- function(...) {
    before <- set(...)
    if (isTRUE(state$evaluating > 0)) {
      state$authors_options <- c(state$authors_options, names(before))
    }
    invisible(before)
  }
  replace_in(knitr, "opts_chunk", chunk_options)
}

# Evaluates an option's `!expr` once for all formats, and notes its text as computed.
watch_option_code <- function(knitr) {
  option_value <- knitr$eval_lang
  replace_in(knitr, "eval_lang", function(x, ...) {
    if (!is.language(x)) return(x)
    value <- once(deparse1(x), option_value(x, ...))
    if (is.character(value)) state$computed <- union(state$computed, value)
    value
  })
}

# A chunk that reads the code of others, or adds to it, may depend on those that come after it.
watch_other_chunks <- function(knitr) {
  code <- watched <- knitr$knit_code
  watched$get <- function(name, ...) {
    if (missing(name) || !all(name %in% state$label)) state$looked_ahead <- TRUE
    if (missing(name)) code$get(...) else code$get(name, ...)
  }
  watched$set <- function(...) {
    state$looked_ahead <- TRUE
    code$set(...)
  }
  replace_in(knitr, "knit_code", watched)
}

noting_format_question <- function(answer) {
  force(answer)
  function(...) {
    if (is_authors(parent.frame())) state$asked_format <- TRUE
    answer(...)
  }
}

# The other way to ask: `opts_knit$get("rmarkdown.pandoc.to")`, or for all the options at once.
watch_format_option <- function(knitr) {
  knit_options <- knitr$opts_knit
  get <- knit_options$get
  knit_options$get <- function(name, ...) {
    is_asked <- missing(name) || "rmarkdown.pandoc.to" %in% name
    if (is_asked && is_authors(parent.frame())) state$asked_format <- TRUE
    if (missing(name)) get(...) else get(name, ...)
  }
  replace_in(knitr, "opts_knit", knit_options)
}

# Returns the chunks of `document`, and leaves knitr as if it had held them from the start.
knitr_blocks <- function(document, inlines_run) {
  knitr::knit_code$restore()
  knitr:::dep_list$restore()
  knitr:::chunk_counter(reset = TRUE)
  assign("labels", NULL, knitr:::.knitEnv)
  groups <- knitr:::split_file(xfun::split_lines(document))
  # Inline code takes a number from the same counter as a chunk with no label.
  for (count in seq_len(inlines_run)) knitr:::chunk_counter()
  Filter(\(group) inherits(group, "block"), groups)
}

knitr_run_inline <- function(call) {
  knitr:::call_inline(knitr:::parse_inline(paste0("`r ", call, "`"), knitr::knit_patterns$get()))
}

# Whether a chunk has called `knit_exit`.
knitr_has_stopped <- function() !is.null(knitr:::.knitEnv$terminate)
# nolint end
