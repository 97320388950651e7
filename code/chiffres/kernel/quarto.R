# Every call into Quarto's own R code, which is private. Tried with Quarto 1.9.38 and 1.10.18.
# nolint start: object_usage_linter.

quarto <- new.env(parent = asNamespace("stats"))

load_quarto <- function(share) {
  state$share <- share
  for (path in file.path(share, "rmd", c("patch.R", "execute.R", "hooks.R"))) {
    sys.source(path, quarto)
  }
}

# Knits `document` as Quarto would knit the file `input` for this format.
quarto_execute <- function(input, format, directory, params, document) {
  quarto$execute(input, format, tempdir(), NULL, FALSE, directory, params, state$share,
                 character(), document)
}

# The options and hooks that Quarto gives knitr for this format.
quarto_knitr_settings <- function(format) {
  settings <- quarto$knitr_options(format, state$share, character())
  quarto$knitr_options_with_cache("", format, settings)
}

# Copies the widgets' libraries to `folder`, and returns the lines that load them in a page.
quarto_header <- function(input, folder, dependencies, format) {
  quarto$dependencies_from_render(input, folder, dependencies, format)$includes$in_header
}
# nolint end
