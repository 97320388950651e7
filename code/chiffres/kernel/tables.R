# A table chunk shows a data frame, a matrix or a contingency table through kable.
# nolint start: object_usage_linter.

is_tabular <- function(value) {
  is.data.frame(value) || is.table(value) || is.matrix(value) && !inherits(value, "knit_asis")
}

as_frame <- function(value) {
  if (is.data.frame(value) || length(dim(value)) != 2) {
    frame <- as.data.frame(value)
    flat <- do.call(data.frame, c(frame, check.names = FALSE))
    if (.row_names_info(frame) < 0) return(flat)
    return(cbind(" " = rownames(frame), flat))
  }
  frame <- as.data.frame.matrix(value)
  axes <- c(names(dimnames(value)), "", "")
  if (nzchar(axes[2])) names(frame) <- paste(axes[2], "=", names(frame))
  if (is.null(rownames(value))) return(frame)
  cbind(setNames(data.frame(rownames(value)), paste0(axes[1], " ")), frame)
}

as_text <- function(text) gsub("([][!\"#$&'*<>@\\\\^_`{}~-])", "\\\\\\1", gsub("\\s", " ", text))

as_table <- function(value) {
  frame <- as_frame(value)
  numbers <- vapply(frame, \(column) is.numeric(column) && !is.object(column), NA)
  frame[] <- Map(frame, numbers, f = function(column, is_numeric) {
    if (is_numeric) return(as.character(ask("column", cells = I(as.double(column)))))
    ifelse(is.na(column), "", as_text(as.character(column)))
  })
  knitr::kable(frame, "pipe", row.names = FALSE, col.names = as_text(names(frame)),
               align = ifelse(numbers, "r", "l"))
}
# nolint end
