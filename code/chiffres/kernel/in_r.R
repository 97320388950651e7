# Sends the variables of a chunk's `in-r` option to the driver. in_r.py makes them Python's.
# nolint start: object_usage_linter.

hand_over <- function(variables) {
  # Drawing a figure must not move the chapter's draws.
  seed <- random_state()
  force(variables)
  if (!is.null(seed)) list2env(list(.Random.seed = seed), globalenv())
  if (!is.list(variables) || is.null(names(variables)) || !all(nzchar(names(variables)))) {
    stop("'in-r' must give a list with names, as in list(scores = scores)", call. = FALSE)
  }
  emit("variables", value = lapply(as.list(variables), handed))
  ""
}

handed <- function(value) {
  if (length(dim(value)) == 2) {
    columns <- lapply(seq_len(ncol(value)), \(j) cells_of(value[, j, drop = TRUE]))
    has_row_names <- !is.data.frame(value) || .row_names_info(value) > 0
    index <- if (has_row_names) labels_of(rownames(value))
    return(list(kind = "table", cells = columns, names = cells_of(colnames(value)), index = index))
  }
  if (is.list(value)) {
    items <- lapply(unname(value), handed)
    return(list(kind = "list", cells = items, names = cells_of(names(value))))
  }
  list(kind = "vector", cells = cells_of(value), names = labels_of(names(value)))
}

# A factor's labels, or the names of rows: numbers if they all are, and else text.
labels_of <- function(texts) {
  if (is.null(texts)) return(NULL)
  numbers <- suppressWarnings(as.numeric(texts))
  cells_of(if (identical(is.na(numbers), is.na(texts))) numbers else texts)
}

cells_of <- function(values) {
  if (is.null(values)) return(NULL)
  if (!is.atomic(values) || length(dim(values)) > 1) {
    stop("'in-r' takes vectors, matrices, data frames and lists of them, not ", class(values)[1],
         call. = FALSE)
  }
  if (is.factor(values)) return(labels_of(as.character(values)))
  cells <- if (is_number(values) || is.logical(values)) {
    as.vector(values)
  } else {
    as.character(values)
  }
  # The last bits differ between processors.
  if (is.double(cells)) cells <- signif(cells, 12)
  is_missing <- is.na(cells) | is.infinite(cells)
  # jsonlite writes a vector at once, and a list one item at a time.
  if (any(is_missing)) replace(as.list(cells), is_missing, list(NULL)) else I(cells)
}
# nolint end
