# Runs a unit's steps in Quarto's knitr engine, and reports what each gave.
# nolint start: object_usage_linter.

knit_unit <- function(request) {
  request <- jsonlite::parse_json(request)
  state$formats <- lapply(request$formats, jsonlite::parse_json, simplifyVector = TRUE)
  state$stem <- xfun::sans_ext(basename(request$input))
  state$scratch <- dirname(request$input)
  state$page_folder <- request$page_folder
  state$settings <- lapply(state$formats, settings_of)
  state$evaluating <- 0
  state$line <- 1L
  params <- jsonlite::parse_json(request$params, simplifyVector = TRUE)
  tryCatch(
    quarto_execute(request$input, state$formats[[1]], request$cwd, if (length(params)) params,
                   request$document),
    error = function(error) {
      text <- without_colours(conditionMessage(error))
      where <- regmatches(text, regexec("^<text>:(\\d+):", text))[[1]]
      emit("error", text = paste("Error:", text), line = as.integer(c(where[-1], state$line)[1]))
    }
  )
}

without_colours <- function(text) gsub("\033\\[[0-9;]*m", "", paste(text, collapse = "\n"))

set_up_knitr <- function() {
  # The document lies in a scratch folder, and must behave as if it lay where the page does.
  knitr::opts_knit$set(base.dir = state$scratch, rmarkdown.output_dir = state$page_folder)
  knitr::opts_chunk$set(fig.path = state$settings[[1]]$opts_chunk$fig.path)
  inline <- knitr::knit_hooks$get("inline")
  knitr::knit_hooks$set(evaluate = evaluate_once, inline = function(value) {
    # Inline code in a child document gives computed text, which is not a typed number.
    text <- inline(value)
    state$computed <- union(state$computed, text)
    text
  })
}

begin <- function(step) {
  state$step <- step
  state$line <- 1L
  state$computed <- character()
}

run_chunk <- function(block) {
  state$layouts <- in_each_format(function() {
    state$shown <- list()
    state$echoed <- FALSE
    is_r <- identical(tolower(block$params$engine %||% "r"), "r")
    markdown <- if (is_r) state$lay_out(block) else once("engine", state$lay_out(block))
    if (!is_r) state$shown <- list(list(kind = "markdown", text = markdown))
    list(markdown = paste(markdown, collapse = "\n"), shown = state$shown, echoed = state$echoed,
         files = ask("files"))
  })
  # Now, or a checkpoint could be left that holds an unseeded draw.
  check_draws()
}

close_chunk <- function(recorded) {
  record_listed(recorded)
  check_draws()
  emit("knitted", computed_captions = I(state$computed), layouts = state$layouts)
}

run_inline <- function() {
  value <- withCallingHandlers(
    knitr::knit_hooks$get("evaluate.inline")(state$step$code, globalenv()),
    warning = report_warning
  )
  check_draws()
  if (length(value) == 1 && is_number(value)) {
    texts <- in_each_format(\() paste(knitr::knit_hooks$get("inline")(value), collapse = ""))
    ask("number", value = scalar(value), texts = texts)
  } else {
    is_markdown <- state$step$markdown || inherits(value, c("AsIs", "knit_asis"))
    if (inherits(value, "knit_asis")) value <- knitr::sew(value, inline = TRUE)
    text <- if (length(value)) knitr::knit_hooks$get("inline")(value) else ""
    if (is.null(value) && !state$step$markdown) text <- "NULL"
    emit("inline", value = paste(text, collapse = ""), markdown = is_markdown)
  }
  ""
}

# Sends what the page's widgets need in its header.
finish <- function() {
  dependencies <- knitr::knit_meta()
  if (identical(state$formats[[1]]$execute$`df-print`, "paged")) {
    dependencies <- c(dependencies, list(rmarkdown::html_dependency_pagedtable()))
  }
  folder <- setwd(state$scratch)
  on.exit(setwd(folder))
  headers <- lapply(unname(state$formats), function(format) {
    if (!length(dependencies)) return(list(header = ""))
    input <- list.files(pattern = "[.]rmarkdown$")[1]
    libraries <- paste0(state$stem, "_files/widgets")
    header <- quarto_header(input, libraries, dependencies, format)
    list(header = paste(header, collapse = "\n"), files = ask("files"))
  })
  emit("headers", layouts = headers, asked_format = isTRUE(state$asked_format))
  ""
}

report_warning <- function(condition) {
  if (!"warning" %in% state$authors_options) {
    text <- paste("Warning:", without_colours(conditionMessage(condition)))
    emit("warning", text = text, line = state$line)
  }
}

# knitr's `evaluate` hook. It runs the code for the first format, and reuses its results after.
evaluate_once <- function(code, ..., output_handler) {
  if (state$evaluating > 0) return(evaluate::evaluate(code, ..., output_handler = output_handler))
  code <- with_shifted_arguments(code)
  show <- output_handler$value
  next_line <- 1L
  output_handler$source <- function(source) {
    state$line <- next_line
    next_line <<- next_line + sum(utf8ToInt(paste(source$src, collapse = "")) == 10L)
    source
  }
  output_handler$warning <- report_warning
  output_handler$value <- function(x, visible) {
    if (visible && state$step$table && is_tabular(x)) x <- as_table(x)
    printed <- withVisible(show(x, visible))
    if (!printed$visible) return(invisible(printed$value))
    if (inherits(printed$value, "knit_asis")) attr(printed$value, "chiffres_object") <- list(x)
    printed$value
  }
  print_again <- function(result) {
    object <- attr(result, "chiffres_object")
    if (is.null(object)) return(result)
    utils::capture.output(again <- suppressMessages(show(object[[1]], TRUE)))
    if (inherits(again, c("knit_asis", "html_screenshot"))) again else result
  }
  results <- once("chunk", evaluate::evaluate(code, ..., output_handler = output_handler),
                  again = \(results) lapply(results, print_again))
  options <- knitr::opts_current$get()
  if (!identical(options$results, "asis")) results[] <- lapply(results, as_printed)
  if (options$include) {
    state$echoed <- state$echoed || !isFALSE(options$echo)
    state$shown <- c(state$shown, Filter(length, lapply(results, what_is_shown, options)))
  }
  results
}

# A terminal shows the last frame of a progress bar, and printed text is never a shortcode.
as_printed <- function(result) {
  settle <- function(text) {
    text <- gsub("[^\n]*\r(?=[^\r\n])|\r", "", text, perl = TRUE)
    gsub("(\\{\\{<.*?>\\}\\})", "{\\1}", text, perl = TRUE)
  }
  if (is.character(result) && !is.object(result)) return(settle(result))
  if (inherits(result, "simpleMessage")) result$message <- settle(result$message)
  result
}

# One result of a chunk as book/outputs.py reads it, or NULL if the reader does not see it.
what_is_shown <- function(result, options) {
  if (inherits(result, c("recordedplot", "knit_image_paths"))) {
    if (identical(options$fig.show, "hide") || identical(options$fig.keep, "none")) return(NULL)
    if (!is.character(result)) return(c(kind = "figure", plot_summary(result)))
    digests <- paste("image", basename(result), substr(tools::md5sum(result), 1, 8))
    return(list(kind = "figure", texts = list(), summary = I(digests)))
  }
  if (inherits(result, "condition")) {
    return(list(kind = "text", text = without_colours(conditionMessage(result))))
  }
  if (!is.character(result) || identical(options$results, "hide")) return(NULL)
  kind <- if (inherits(result, "knit_asis")) "rich" else "stdout"
  if (kind == "stdout" && identical(options$results, "asis")) kind <- "markdown"
  list(kind = kind, text = paste(result, collapse = "\n"))
}
# nolint end
