# Reads a recorded plot: its layers, its axes and its words. figure_words.py describes them.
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

# The positions of the arguments that can tell a call's marks apart.
style_arguments <- list(
  C_plotXY = c(symbol = 3, outline = 5, fill = 6, size = 7), C_polygon = c(fill = 3, outline = 4),
  C_path = c(fill = 5, outline = 6), C_rect = c(fill = 5, outline = 6), C_abline = c(outline = 6),
  C_segments = c(outline = 5, thickness = 7), C_arrows = c(outline = 8, thickness = 10),
  C_image = c(scale = 4), C_symbols = c(fill = 6, outline = 7)
)

# The names of the series that lie along each axis.
along <- list(x = c("x", "x0", "x1", "left", "right"), y = c("y", "y0", "y1", "bottom", "top"))

base_parts <- function(plot) {
  calls <- lapply(plot[[1]], \(entry) as.list(entry[[2]]))
  names <- vapply(calls, \(call) c(if (is.list(call[[1]])) call[[1]]$name, "")[[1]], "")
  Map(base_part, names, lapply(calls, `[`, -1), in_legend(names), USE.NAMES = FALSE)
}

# legend() measures its words, draws its box and its keys to their size, and then writes them.
in_legend <- function(names) {
  codes <- c(
    C_strWidth = "w", C_strHeight = "h", C_rect = "k", C_segments = "k", C_plotXY = "k",
    C_text = "t"
  )[names]
  found <- gregexpr("wh[wh]*k{0,4}t", paste(ifelse(is.na(codes), ".", codes), collapse = ""))[[1]]
  seq_along(names) %in% sequence(pmax(attr(found, "match.length"), 0), found)
}

base_part <- function(name, arguments, is_key) {
  if (name == "C_plot_window") {
    return(list(window = list(x = arguments[[1]], y = arguments[[2]], log = arguments[[3]])))
  }
  names <- if (nzchar(name)) data_arguments[[name]]
  if (is.null(names)) return(NULL)
  values <- setNames(arguments[seq_along(names)], names)[nzchar(names)]
  # Where a label stands depends on its size.
  if (name == "C_plotXY") values <- values$xy[c("x", "y")]
  looks <- lapply(style_arguments[[name]], \(at) if (at <= length(arguments)) arguments[[at]])
  role <- if (is_key) "key" else "data"
  list(kind = sub("C_", "", name), values = values, looks = looks, role = role, unit = "")
}

grid_parts <- function(grob, ancestors = character()) {
  if (!grid::is.grob(grob)) {
    items <- if (is.list(grob)) unname(unclass(grob))
    return(do.call(c, lapply(items, grid_parts, ancestors)))
  }
  if (startsWith(grob$name, "panel.")) return(NULL)
  is_data <- function(field) grid::is.unit(field) && all(grid::unitType(field) == "native")
  fields <- Filter(is_data, unclass(grob))
  gp <- unclass(grob$gp)
  cells <- if (is.character(grob[["raster"]])) as.character(grob[["raster"]])
  looks <- list(
    fill = c(cells, gp[["fill"]]), outline = gp[["col"]], symbol = grob[["pch"]],
    size = from_least(gp[["fontsize"]]), thickness = gp[["lwd"]]
  )
  own <- list(
    kind = class(grob)[1], values = c(lapply(fields, as.numeric), label = list(grob$label)),
    looks = looks,
    # ggplot2 draws each axis as an absoluteGrob, and its data in a panel that runs from 0 to 1.
    role = if ("absoluteGrob" %in% ancestors) "none" else "data",
    unit = if ("gtable" %in% ancestors) ", in shares of the panel" else ""
  )
  ancestors <- c(ancestors, class(grob))
  c(list(own), grid_parts(grob[["children"]], ancestors), grid_parts(grob[["grobs"]], ancestors))
}

# ggplot2 adds the theme's stroke to the size of each point.
from_least <- function(sizes) if (any(is.finite(sizes))) sizes - min(sizes, na.rm = TRUE)

varies <- function(cells) length(unique(cells)) > 1

# Colours as the columns of a matrix of red, green, blue and opacity. NULL if none shows.
channels <- function(colours) {
  if (!is.atomic(colours) || !length(colours)) return(NULL)
  if (!is.character(colours)) colours <- as.integer(colours)
  found <- grDevices::col2rgb(replace(colours, colours %in% 0, NA), alpha = TRUE)
  shows <- found[4, ] > 0
  if (!any(shows)) return(NULL)
  # A transparent mark has no colour of its own: its opacity alone tells it apart.
  found[1:3, !shows] <- found[1:3, which.max(shows)]
  found
}

layer_of <- function(part) {
  numbers <- lapply(Filter(is.numeric, part$values), \(value) I(value[is.finite(value)]))
  if (!length(numbers)) return(NULL)
  looks <- part$looks
  scale <- looks$scale
  if (length(scale) > 8) scale <- scale[c(1, length(scale))]
  colours <- channels(c(scale, looks$fill))
  if (is.null(colours) || varies(looks$outline)) colours <- cbind(colours, channels(looks$outline))
  shares <- lapply(Filter(varies, looks[c("size", "thickness")]), \(x) x / max(x, na.rm = TRUE))
  symbols <- if (is.character(looks$symbol)) match(looks$symbol, looks$symbol) else looks$symbol
  styles <- Filter(varies, c(shares, list(symbol = symbols, opacity = colours[4, ] / 255)))
  list(
    kind = part$kind, series = numbers, unit = part$unit, role = part$role,
    colours = I(sprintf("#%02x%02x%02x", colours[1, ], colours[2, ], colours[3, ])),
    is_scale = length(scale) > 0, styles = lapply(styles, \(x) I(as.numeric(x[is.finite(x)])))
  )
}

# Each axis of base R's panels: its limits, and the extent of what is drawn along it.
axes_of <- function(parts) {
  panels <- split(parts, cumsum(vapply(parts, \(part) !is.null(part$window), TRUE)))
  axes <- list()
  for (number in setdiff(names(panels), "0")) {
    window <- panels[[number]][[1]]$window
    drawn <- Filter(\(part) identical(part$role, "data"), panels[[number]])
    for (axis in names(along)) {
      cells <- as.numeric(unlist(lapply(drawn, \(part) part$values[along[[axis]]])))
      axes[[length(axes) + 1]] <- list(
        name = paste0(axis, " axis", if (number != "1") paste(" of panel", number)),
        limits = as.numeric(window[[axis]]), is_log = grepl(axis, window$log),
        extent = if (any(is.finite(cells))) range(cells, finite = TRUE) else list()
      )
    }
  }
  axes
}

plot_summary <- function(plot) {
  parts <- base_parts(plot)
  axes <- axes_of(parts)
  if (isNamespaceLoaded("grid")) parts <- c(parts, grid_parts(unclass(plot)[-1]))
  texts <- character()
  for (part in parts) {
    words <- Filter(\(value) is.character(value) || is.language(value), part$values)
    texts <- c(texts, unlist(lapply(words, as.character), use.names = FALSE))
  }
  texts <- I(texts[!is.na(texts) & nzchar(texts)])
  layers <- Filter(length, lapply(unname(parts), layer_of))
  summary <- ask("figure", layers = layers, axes = axes, texts = texts)
  list(texts = texts, summary = I(as.character(summary)))
}
# nolint end
