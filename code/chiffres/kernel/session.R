# The functions that an R chunk may call, and the calls from R to r_session.py.
# All the R files here are sourced into one environment, and share `state`.
# nolint start: object_usage_linter.

state <- new.env()

# Base R has it from 4.4.
`%||%` <- function(value, default) if (is.null(value)) default else value

# Calls the method `_<method>` of RSession with these arguments, and returns its answer.
ask <- function(method, ...) {
  arguments <- if (...length()) list(...) else setNames(list(), character())
  request <- jsonlite::toJSON(list(method, arguments), auto_unbox = TRUE, digits = I(17),
                              null = "null", na = "string")
  answer <- jsonlite::parse_json(to_python(enc2utf8(as.character(request))))
  if (!is.null(answer$error)) stop(answer$error, call. = FALSE)
  answer$value
}

# Sends the driver one of the events of protocol.py.
emit <- function(kind, ...) invisible(ask("emit", event = list(type = kind, ...)))

is_number <- function(value) {
  is.numeric(value) && !is.object(unname(drop(value))) || inherits(value, c("difftime", "table"))
}

scalar <- function(value) {
  if (!is.atomic(value) || length(value) != 1) {
    stop("a value must be one number or one string, not ", class(value)[1],
         " of length ", length(value), call. = FALSE)
  }
  if (is.na(value) || is.numeric(value) && is.infinite(value)) {
    stop("a value must be finite, and this one is ", value, call. = FALSE)
  }
  if (is.logical(value)) return(isTRUE(value[[1]]))
  if (is.numeric(value) || is_number(value)) as.double(value) else as.character(value)
}

# A container as Python's side reads it: members by key, or a table.
portable <- function(value) {
  # A data.table has its own rules for `[`.
  if (is.data.frame(value)) value <- as.data.frame(value)
  if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
  if (length(dim(value)) > 2 && length(value) > 1) {
    stop("it has more than two dimensions; convert it with as.data.frame.table", call. = FALSE)
  }
  if (is.data.frame(value) || length(dim(value)) == 2 && length(value) > 1) {
    keys <- \(names, count) as.list(names %||% seq_len(count))
    is_indexed <- !is.data.frame(value) || .row_names_info(value) > 0 &&
      is.character(attr(value, "row.names"))
    cell <- \(x) if (is.atomic(x) && length(x) == 1) portable_member(x)
    row <- \(i) lapply(seq_len(ncol(value)), \(j) cell(value[i, j, drop = TRUE]))
    return(list(
      columns = keys(colnames(value), ncol(value)), rows = lapply(seq_len(nrow(value)), row),
      keys = if (is_indexed) keys(rownames(value), nrow(value))
    ))
  }
  if (is.list(value) || is.atomic(value) && length(value) > 1) {
    return(list(keys = as.list(names(value) %||% seq_along(value)),
                items = lapply(seq_along(value), \(i) portable_member(value[[i]]))))
  }
  scalar(value)
}

portable_member <- function(value) {
  is_missing <- is.atomic(value) && length(value) == 1 && (is.na(value) || is.infinite(value))
  if (is_missing && is_number(value)) return(list(missing = if (is.na(value)) "nan" else "inf"))
  if (!is.null(value) && !is_missing) portable(value)
}

record <- function(name, value, tolerance = 0, differs = "", format = "") {
  force(value)
  checked <- tryCatch(portable(value), error = function(error) {
    stop("cannot record '", name, "': ", conditionMessage(error), call. = FALSE)
  })
  ask("record", name = as.character(name), value = checked, tolerance = unname(tolerance),
      differs = differs, format = format, line = state$line)
  invisible(value)
}

record_listed <- function(items) {
  state$line <- 0L
  for (item in items) {
    value <- tryCatch(eval(str2lang(item[[2]]), globalenv()), error = function(error) {
      stop("cannot record '", item[[2]], "': ", conditionMessage(error), call. = FALSE)
    })
    record(item[[1]], value)
  }
}

fmt <- function(values, spec = "auto") {
  vapply(values, \(value) ask("fmt", value = scalar(value), spec = spec), "", USE.NAMES = FALSE)
}

# The trace sees each path being opened, and the unit then depends on it.
depends <- function(paths) {
  for (path in paths[file.exists(paths)]) {
    if (dir.exists(path)) list.files(path) else readBin(path, "raw")
  }
}

replace_in <- function(namespace, name, value) {
  unlockBinding(name, namespace)
  assign(name, value, namespace)
  lockBinding(name, namespace)
}

start <- function(share) {
  load_quarto(share)
  for (name in c("rmarkdown", "jsonlite", "evaluate", "yaml")) loadNamespace(name)
  # The embedded R has a console, which would otherwise take colours.
  options(cli.num_colors = 1, crayon.enabled = FALSE, knitr.progress.fun = \(...) NULL)
  attach(name = "chiffres", list(
    record = record, fmt = fmt, depends = depends,
    .chiffres_inline = run_inline, .chiffres_finish = finish, .chiffres_seed = shifted_seed,
    .chiffres_hand_over = hand_over
  ))
  patch_knitr()
  watch_session()
}
# nolint end
