# Runs a reader's code, then the cases. engines.js describes the answer.
function(code, name, calls) {
  file <- srcfilecopy("ligne", code)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  unavailable <- function(...) stop("cette fonction ne marche pas dans la page", call. = FALSE)
  options(device = unavailable, warn = 1)
  shield <- list(q = unavailable, quit = unavailable, install.packages = unavailable)
  names <- new.env(parent = list2env(shield, parent = globalenv()))

  # The value of `work`, or its error with the reader's innermost line.
  attempt <- function(work, line = NULL) {
    find_line <- function(error) {
      for (place in lapply(sys.calls(), attr, "srcref")) {
        if (identical(attr(place, "srcfile"), file)) line <<- place[1]
      }
    }
    tryCatch(list(value = withCallingHandlers(work, error = find_line)), error = function(error) {
      words <- sub("^ligne:([0-9]+):[0-9]+:", "Ligne \\1 :", conditionMessage(error))
      list(error = paste0(if (length(line)) paste("Ligne", line, ": "), words))
    })
  }

  run <- function() {
    parsed <- attempt(parse(text = code, srcfile = file, keep.source = TRUE))
    for (rank in seq_along(parsed$value)) {
      step <- attempt(line = attr(parsed$value, "srcref")[[rank]][1], {
        result <- withVisible(eval(parsed$value[[rank]], names))
        if (result$visible) print(result$value)
      })
      if (length(step$error)) return(step$error)
    }
    c(parsed$error, "")[1]
  }

  outcome <- function(call) {
    utils::capture.output(
      result <- attempt(suppressMessages(suppressWarnings(eval(str2lang(call), names))))
    )
    value <- result$value
    if (length(result$error)) return(paste("error", result$error))
    if (is.null(value)) return("nothing ")
    if (is.list(value) && all(lengths(value) == 1)) value <- unlist(value)
    if (length(value) && (is.numeric(value) || is.logical(value)) && sum(dim(value) > 1) < 2) {
      return(paste(c("numbers", sprintf("%.17g", as.double(value))), collapse = " "))
    }
    paste("other", deparse1(value))
  }

  failure <- run()
  # The page gets whole lines only.
  cat("\n")
  c(failure, if (is.function(names[[name]])) vapply(calls, outcome, "", USE.NAMES = FALSE))
}
