# Run before every chapter: gives plain ggplot2 code the look of code/cours/style.py.

local({
  ink <- "#1f2933"
  grey <- "#6b7280"
  palette <- c("#0072b2", "#d55e00", "#009e73", "#b05a93", "#c98a00", "#56b4e9", ink)

  # R gets the environment's fonts alone, and Open Sans unless it names another. rpart.plot places
  # its boxes by the width of their words, so the machine's own fonts would change the lock.
  folder <- normalizePath(file.path(R.home(), "..", "..", "fonts"))
  fonts <- tempfile(fileext = ".conf")
  writeLines(con = fonts, c(
    "<fontconfig>",
    sprintf("<dir>%s</dir>", xfun::html_escape(folder)),
    '<cachedir prefix="xdg">fontconfig</cachedir>',
    '<match><edit name="family" mode="append">',
    "<string>Open Sans</string><string>DejaVu Sans</string>",
    "</edit></match>",
    "</fontconfig>"
  ))
  Sys.setenv(FONTCONFIG_FILE = fonts)

  setHook(packageEvent("ggplot2", "onLoad"), function(...) {
    transparent <- ggplot2::element_rect(fill = NA, colour = NA)
    ggplot2::theme_set(
      ggplot2::theme_classic(base_size = 11, base_family = "Open Sans", ink = ink) +
        ggplot2::theme(
          axis.line = ggplot2::element_line(colour = grey),
          axis.ticks = ggplot2::element_line(colour = grey),
          plot.background = transparent,
          panel.background = transparent,
          legend.background = transparent,
          strip.background = transparent,
          palette.colour.discrete = palette,
          palette.fill.discrete = palette
        )
    )
  })

  in_french <- function(x) {
    text <- format(x, decimal.mark = ",", big.mark = "\u202f", scientific = FALSE, trim = TRUE)
    sub("-", "\u2212", text)
  }
  # ggplot2 looks for its default scales in the global environment first.
  for (name in c("scale_x_continuous", "scale_y_continuous", "scale_x_log10", "scale_y_log10")) {
    local({
      scale <- name
      assign(scale, envir = globalenv(), function(..., labels = in_french) {
        getExportedValue("ggplot2", scale)(..., labels = labels)
      })
    })
  }

  # The plot for a phone, with its legend above and its panels stacked, and how many these are.
  stacked <- function(plot) {
    if (inherits(plot, "patchwork")) {
      return(list(plot = plot + patchwork::plot_layout(ncol = 1), panels = length(plot)))
    }
    facet <- plot$facet
    if (inherits(facet, "FacetWrap")) {
      params <- utils::modifyList(facet$params, list(ncol = 1, nrow = NULL))
      plot <- plot + ggplot2::ggproto(NULL, facet, params = params)
    }
    if (!identical(plot$theme$legend.position, "none")) {
      plot <- plot + ggplot2::theme(legend.position = "top", legend.location = "plot",
                                    legend.title.position = "top",
                                    legend.margin = ggplot2::margin())
    }
    list(plot = plot, panels = nrow(ggplot2::ggplot_build(plot)$layout$layout))
  }

  # For the site, a chunk that draws a ggplot also saves its narrow version beside the image.
  # At this width in inches, ticks have 11 px in the column of a 360 px phone.
  narrow_width <- 3.55
  knitr::knit_hooks$set(fig.alt = function(before, options) {
    if (!isNamespaceLoaded("ggplot2") || !grepl("figure-html", options$fig.path)) return(NULL)
    if (before) {
      ggplot2::set_last_plot(NULL)
    } else if (!is.null(ggplot2::last_plot())) {
      narrow <- stacked(ggplot2::last_plot())
      height <- if (narrow$panels == 1) min(options$fig.height, 3.2) else 2.3 * narrow$panels
      path <- file.path(knitr::opts_knit$get("base.dir") %||% ".",
                        knitr::fig_path("narrow.svg", options, 1))
      ggplot2::ggsave(path, narrow$plot, grDevices::svg, width = narrow_width, height = height,
                      bg = "transparent", create.dir = TRUE)
    }
    NULL
  })
})
