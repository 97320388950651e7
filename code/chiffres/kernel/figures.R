# What a recorded plot shows, without its styling: its data and its words.
# nolint start: object_usage_linter.

# For each drawing call of base R, the names of the leading arguments that hold data.
data_arguments <- list(
  C_plotXY = "xy", C_text = c("xy", "label"), C_polygon = c("x", "y"), C_path = c("x", "y"),
  C_rect = c("left", "bottom", "right", "top"), C_segments = c("x0", "y0", "x1", "y1"),
  C_arrows = c("x0", "y0", "x1", "y1"), C_abline = c("a", "b", "h", "v"),
  C_image = c("x", "y", "z"), C_contour = c("x", "y", "z"), C_persp = c("x", "y", "z"),
  C_symbols = c("x", "y", "kind", "size"), C_title = c("main", "sub", "xlab", "ylab"),
  C_mtext = "label", C_axis = c("", "", "label")
)

base_parts <- function(plot) {
  lapply(plot[[1]], function(entry) {
    call <- as.list(entry[[2]])
    name <- if (is.list(call[[1]])) call[[1]]$name
    names <- if (is.character(name)) data_arguments[[name]]
    if (is.null(names)) return(NULL)
    values <- setNames(call[seq_along(names) + 1], names)[nzchar(names)]
    # Where a label stands depends on its size.
    if (name == "C_plotXY") values <- values$xy[c("x", "y")]
    list(kind = sub("C_", "", name), values = values)
  })
}

grid_parts <- function(grob) {
  if (!grid::is.grob(grob)) return(if (is.list(grob)) do.call(c, lapply(unname(grob), grid_parts)))
  if (startsWith(grob$name, "panel.")) return(NULL)
  is_data <- function(field) grid::is.unit(field) && all(grid::unitType(field) == "native")
  fields <- Filter(is_data, unclass(grob))
  values <- c(lapply(fields, as.numeric), label = list(grob$label))
  own <- list(kind = class(grob)[1], values = values)
  c(list(own), grid_parts(grob[["children"]]), grid_parts(grob[["grobs"]]))
}

plot_summary <- function(plot) {
  parts <- base_parts(plot)
  if (isNamespaceLoaded("grid")) parts <- c(parts, grid_parts(unclass(plot)[-1]))
  lines <- texts <- character()
  for (part in parts) {
    words <- Filter(\(value) is.character(value) || is.language(value), part$values)
    texts <- c(texts, unlist(lapply(words, as.character), use.names = FALSE))
    numbers <- lapply(Filter(is.numeric, part$values), \(value) I(value[is.finite(value)]))
    if (length(numbers)) lines <- c(lines, ask("series", kind = part$kind, series = numbers))
  }
  texts <- texts[!is.na(texts) & nzchar(texts)]
  list(texts = I(texts), summary = I(c(lines, paste("text:", paste(texts, collapse = " | ")))))
}
# nolint end
