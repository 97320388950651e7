# knitr is given one empty chunk, in which the driver's steps are served one by one.
# So a kernel that was forked between two steps can go on with another end to its chapter.
# nolint start: object_usage_linter.

serve_steps <- function(block) {
  # A child document's chunks.
  if (isTRUE(state$is_serving)) return(state$lay_out(block))
  state$is_serving <- TRUE
  state$looked_ahead <- FALSE
  state$inlines <- 0
  take_over()
  repeat {
    request <- ask("next")
    step <- request[[2]]
    switch(request[[1]],
      parse = parse_chunks(step),
      chunk = xfun::in_dir(state$page_folder, serve_chunk(step)),
      close = xfun::in_dir(state$page_folder, close_chunk(step)),
      inline = {
        begin(step)
        as_inline_code(".chiffres_inline()")
      },
      page = as_inline_code(".chiffres_finish()")
    )
    if (!is.null(knitr:::.knitEnv$terminate)) emit("stopped")
  }
}

# As if the document had held these chunks from the start.
parse_chunks <- function(document) {
  looked_ahead <- state$looked_ahead
  knitr::knit_code$restore()
  knitr:::dep_list$restore()
  knitr:::chunk_counter(reset = TRUE)
  assign("labels", NULL, knitr:::.knitEnv)
  groups <- knitr:::split_file(xfun::split_lines(document))
  state$blocks <- Filter(\(group) inherits(group, "block"), groups)
  # Inline code takes a number from the same counter as a chunk with no label.
  for (count in seq_len(state$inlines)) knitr:::chunk_counter()
  state$looked_ahead <- looked_ahead
}

serve_chunk <- function(step) {
  begin(step)
  block <- state$blocks[[step$rank]]
  # An empty chunk takes the code of another with its label.
  state$label <- if (nzchar(trimws(step$code))) block$params$label
  run_chunk(block)
}

as_inline_code <- function(call) {
  state$inlines <- state$inlines + 1
  knitr:::call_inline(knitr:::parse_inline(paste0("`r ", call, "`"), knitr::knit_patterns$get()))
}

# A chunk that reads the code of others, or adds to it, depends on more than those before it.
watch_chunks <- function() {
  knitr <- asNamespace("knitr")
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

has_looked_ahead <- function() !isFALSE(state$looked_ahead)
# nolint end
