# knitr is given a document with one empty chunk, inside which the driver's steps run one by one.
# This lets a kernel that was forked between two steps go on with edited chunks.
# nolint start: object_usage_linter.

serve_steps <- function(block) {
  # A child document's chunks.
  if (isTRUE(state$is_serving)) return(state$lay_out(block))
  state$is_serving <- TRUE
  state$looked_ahead <- FALSE
  state$inlines <- 0
  set_up_knitr()
  watch_metadata()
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
    if (knitr_has_stopped()) emit("stopped")
  }
}

parse_chunks <- function(page) {
  state$front_matter <- page$front_matter
  # knitr stores the chunks as it parses them, which is not a chunk looking at the others.
  looked_ahead <- state$looked_ahead
  state$blocks <- knitr_blocks(page$chunks, state$inlines)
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
  knitr_run_inline(call)
}

has_looked_ahead <- function() !isFALSE(state$looked_ahead)
# nolint end
