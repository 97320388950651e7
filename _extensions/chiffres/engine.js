// Hands Quarto each chapter as `chiffres pre-render` wove it. knitr has laid out the R chunks
// already, and Quarto's own Jupyter code lays out the Python ones here.

const SCRIPT = /<script/i;
const IMAGE = /^image\/|\/pdf$/;
const IMAGE_FILE = /_files\/figure-[^/\n]+\/([^/\n]+-output-\d+)\.(\w+)\)/g;
const PAGE_BREAK = /\\(newpage|pagebreak)|\f/;
const STAND_IN = /CHIFFRES[A-Z\d]+?END/g;
const QUOTE = /\{\{<\s*val\b|`(\{python\}|\{r\}|r) /;
// A quote, or the value that an earlier render wove for it.
const QUOTED = new RegExp(`${QUOTE.source}|\\{\\.chiffre `);
// parse/ownership.py applies the same rules to the same text.
const OWNERSHIP = JSON.parse(Deno.readTextFileSync(new URL("ownership.json", import.meta.url)));
const PROJECT_DIR = decodeURIComponent(new URL(import.meta.url).pathname).replace(/\/_extensions\/.*$/, "");

let quarto;
let renderLock;
let checkedToPublish = false;
const inspected = Deno.env.get("CHIFFRES_INSPECT");
const served = new Set();
// Pages for which Quarto ran no pre-render script, so that this engine had to call it.
const unscripted = new Set();

const readText = (file) =>
  Deno.readTextFileSync(file).replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").normalize("NFC");
const nameIn = (project, file) => Deno.realPathSync(file).slice(Deno.realPathSync(project.dir).length + 1);
const fromBase64 = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
const newSession = () => Deno.env.set("CHIFFRES_SESSION", crypto.randomUUID());

function failure(message) {
  return Object.assign(new Error(message), { stack: "" });
}

// Marks in the trace of `chiffres build` where this page's render starts: see trace/marks.py.
function markPage(name) {
  try {
    Deno.statSync(`/dev/null/chiffres/page/${encodeURIComponent(name)}`);
  } catch {
    // There is no such file.
  }
}

// The page's text with its includes expanded. Quarto resolves a nested include from the page too.
function expanded(page, file = page, stack = []) {
  const path = Deno.realPathSync(file);
  if (stack.includes(path)) return "";
  const expandLine = (line) => {
    const target = line.match(OWNERSHIP.include)?.slice(1).find(Boolean);
    if (!target || target.endsWith(".ipynb")) return line;
    const folder = target.startsWith("/") ? PROJECT_DIR : page.replace(/[^/]*$/, ".");
    try {
      return expanded(page, `${folder}/${target}`, [...stack, path]);
    } catch {
      // `chiffres pre-render` reports the file that cannot be included, with its place.
      return line;
    }
  };
  return readText(path).replace(/\n$/, "").split("\n").map(expandLine).join("\n");
}

function isOurs(file) {
  const text = expanded(file);
  const frontMatter = text.match(OWNERSHIP.front_matter)?.[0] ?? "";
  if (frontMatter.match(OWNERSHIP.names_another_engine)) return false;
  if (frontMatter.match(OWNERSHIP.names_a_kernel) && !text.match(OWNERSHIP.needs_chiffres)) return false;
  const languages = [...text.matchAll(OWNERSHIP.chunk_language)]
    .map((match) => match[1].toLowerCase())
    .filter((language) => !OWNERSHIP.languages_drawn.includes(language));
  return !languages.length || languages.some((language) => OWNERSHIP.languages_run.includes(language));
}

function chiffres(project, command, env = {}) {
  const options = { args: [command], cwd: project.dir, env, stdout: "inherit", stderr: "inherit" };
  return new Deno.Command("chiffres", options).outputSync().success;
}

function readWoven(project, file) {
  try {
    const woven = JSON.parse(Deno.readTextFileSync(`${project.dir}/.chiffres/woven/${nameIn(project, file)}.json`));
    const isCurrent = Object.entries(woven.sources).every(([name, text]) => readText(`${project.dir}/${name}`) === text);
    return isCurrent ? woven : undefined;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

function fits(layout, format) {
  const sections = ["execute", "render", "metadata"].flatMap((section) =>
    Object.entries(layout.format[section] ?? {}).map(([key, value]) => [key, value, format[section][key]])
  );
  return sections.every(([key, ours, theirs]) => key === "enabled" || JSON.stringify(ours) === JSON.stringify(theirs ?? null));
}

// The page's layout for this format. It is woven again if the stored one is from another render,
// another source text or other options.
function layoutFor(project, file, format, tempDir) {
  const name = format.identifier["target-format"];
  const page = nameIn(project, file);
  const layoutOf = (woven) => [woven?.layouts[name] ?? woven?.layouts["*"]].find((one) => one && fits(one, format));
  const weave = (env) => {
    if (!chiffres(project, "pre-render", { QUARTO_PROJECT_INPUT_FILES: page, CHIFFRES_FROM_ENGINE: "1", ...env })) {
      throw failure(`chiffres could not weave ${page}`);
    }
    return readWoven(project, file);
  };
  let woven = readWoven(project, file);
  if (woven?.session !== Deno.env.get("CHIFFRES_SESSION") || served.has(`${woven.stamp} ${name}`)) {
    unscripted.add(page);
    woven = weave({});
  }
  if (woven && !layoutOf(woven)) {
    Deno.writeTextFileSync(`${tempDir}/format.json`, JSON.stringify([page, format]));
    woven = weave({ CHIFFRES_FORMAT: `${tempDir}/format.json` });
  }
  if (!layoutOf(woven)) throw failure(`${page} changed as it was rendered, or _quarto.yml does not render it`);
  served.add(`${woven.stamp} ${name}`);
  return { ...layoutOf(woven), draft: woven.draft };
}

// The page's layout as a notebook, from which another page embeds a cell. It is not stored, since it is no output.
function layoutToEmbed(project, file, format, tempDir) {
  const page = nameIn(project, file);
  const env = { CHIFFRES_FORMAT: `${tempDir}/format.json`, CHIFFRES_EMBED: `${tempDir}/embed.json` };
  Deno.writeTextFileSync(env.CHIFFRES_FORMAT, JSON.stringify([page, format]));
  if (!chiffres(project, "pre-render", { QUARTO_PROJECT_INPUT_FILES: page, CHIFFRES_FROM_ENGINE: "1", ...env })) {
    throw failure(`chiffres could not weave ${page} for the page that embeds it`);
  }
  return Object.values(JSON.parse(Deno.readTextFileSync(env.CHIFFRES_EMBED)))[0];
}

// Quarto read these before the code ran, and a site writes them in its pages' heads.
function updateTitles(format, markdown) {
  const woven = quarto.markdownRegex.extractYaml(markdown.match(OWNERSHIP.front_matter)?.[0] ?? "");
  for (const key of ["title", "subtitle", "description", "abstract"]) {
    if (woven[key] && QUOTED.test(format.metadata[key])) format.metadata[key] = woven[key];
  }
}

// The text from which the navigation takes its titles. It is the woven text if a title quotes a value.
function titled(project, file, source) {
  const quotes = [source.match(OWNERSHIP.front_matter)?.[0], ...source.match(/^# .*/gm) ?? []].some((text) => QUOTE.test(text));
  const woven = quotes && !project.isSingleFile && readWoven(project, file);
  return woven ? Object.values(woven.layouts)[0].pieces.filter((piece) => typeof piece === "string").join("\n") : source;
}

// While chiffres runs `quarto inspect`, other pages get an empty text, so that a fault in one cannot stop it.
function sourceOf(file) {
  if (!inspected || Deno.realPathSync(inspected) === Deno.realPathSync(file)) return quarto.mappedString.fromFile(file);
  const profile = JSON.stringify(Deno.env.get("QUARTO_PROFILE") ?? "");
  return quarto.mappedString.fromString(`---\nchiffres-profile: ${profile}\n---\n`, file);
}

function tolerant(read, text) {
  try {
    return read(text);
  } catch (error) {
    if (inspected) return read("");
    throw error;
  }
}

// In a notebook, a cell's options stand in its source.
function withOptionLines(cell) {
  const options = Object.entries(cell.metadata).filter(([key]) => key !== "language");
  const lines = options.map(([key, value]) => `#| ${key}: ${JSON.stringify(value)}\n`);
  return { ...cell, source: [...lines, ...cell.source] };
}

// Writes each other version of a cell's images beside that image: `x.svg` in R is `x.r.svg`.
function writeVersions(cell, markdown, assets) {
  const folder = `${assets.base_dir}/${assets.figures_dir}`;
  const images = cell.outputs.filter(({ data = {} }) => Object.keys(data).some((mime) => IMAGE.test(mime)));
  [...markdown.matchAll(IMAGE_FILE)].slice(0, images.length).forEach(([, stem, extension], rank) => {
    // A render that failed may have left a version that the figure no longer has.
    for (const { name } of [...Deno.readDirSync(folder)]) {
      if (name.startsWith(`${stem}.`) && name !== `${stem}.${extension}`) Deno.removeSync(`${folder}/${name}`);
    }
    for (const [name, data] of Object.entries(images[rank].metadata.versions ?? {})) {
      const content = Object.entries(data).find(([mime]) => IMAGE.test(mime) && mime.includes(extension))?.[1];
      if (!content || !/^[\w.-]+$/.test(name)) continue;
      const text = [content].flat().join("");
      const bytes = extension === "svg" ? new TextEncoder().encode(text) : fromBase64(text);
      Deno.writeFileSync(`${folder}/${stem}.${name}.${extension}`, bytes);
    }
  });
}

async function jupyterCells(layout, options, assets) {
  const { format } = options;
  const isSource = format.render["produce-source-notebook"] === true;
  const cells = layout.pieces.flatMap((piece) => piece.cell ?? []).map((cell) => isSource ? withOptionLines(cell) : cell);
  const notebook = { cells, metadata: { kernelspec: { language: "python" }, widgets: layout.widgets } };
  const hasScripts = cells.flatMap((cell) => cell.outputs).some(({ data = {} }) =>
    "application/javascript" in data || SCRIPT.test(data["text/html"]?.join("") ?? "")
  );
  const { cellOutputs, dependencies } = await quarto.jupyter.toMarkdown(notebook, {
    executeOptions: options,
    language: "python",
    assets,
    fixups: "minimal",
    execute: format.execute,
    keepHidden: format.render["keep-hidden"],
    toHtml: quarto.format.isHtmlCompatible(format),
    toLatex: quarto.format.isLatexOutput(format.pandoc),
    toMarkdown: quarto.format.isMarkdownOutput(format),
    toIpynb: quarto.format.isIpynbOutput(format.pandoc),
    toPresentation: quarto.format.isPresentationOutput(format.pandoc),
    figFormat: format.execute["fig-format"],
    figDpi: format.execute["fig-dpi"],
    figPos: format.render["fig-pos"],
    preserveCellMetadata: format.render["notebook-preserve-cells"] === true,
    preserveCodeCellYaml: isSource,
  });
  cells.forEach((cell, rank) => writeVersions(cell, cellOutputs[rank].markdown, assets));
  // Quarto would load two libraries from another host for a plain table.
  const needed = dependencies && { ...dependencies, jsWidgets: hasScripts };
  return [cellOutputs.map((cell) => cell.markdown), quarto.jupyter.resultIncludes(options.tempDir, needed)];
}

// A chunk's Markdown with its captions put back, indented to stay in its list or block quote.
function placed(markdown, { prefix, captions }, format) {
  const margin = prefix.replace(/[^>\s]/g, " ");
  const restored = (text, write) => text.replace(STAND_IN, (standIn) => write(captions[standIn] ?? standIn));
  if (format.render["produce-source-notebook"]) {
    // The option lines of a notebook's cell are read again, as YAML.
    markdown = markdown.replace(/^#\|.*/gm, (line) => restored(line, (text) => JSON.stringify(text).slice(1, -1)));
  }
  const text = restored(markdown, String);
  const lines = `${text.replace(/^\n+|\n+$/g, "")}\n`.split("\n").map((line) => `${margin}${line}\n`).join("");
  return margin === prefix ? `${margin}\n${lines}` : prefix + lines.slice(margin.length);
}

async function assemble(layout, options, project) {
  const result = { engine: "chiffres", supporting: [], filters: [], includes: {} };
  let cells = [];
  if (layout.pieces.some((piece) => typeof piece !== "string")) {
    const assets = quarto.jupyter.assets(options.target.source, options.format.pandoc.to);
    [cells, result.includes] = await jupyterCells(layout, options, assets);
    result.supporting.push(`${assets.base_dir}/${assets.supporting_dir}`);
  }
  for (const [name, data] of Object.entries(layout.files)) {
    const path = `${project.dir}/${name}`;
    Deno.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true });
    Deno.writeFileSync(path, fromBase64(data));
    const libraries = path.match(/^.*_files\/widgets(?=\/)/)?.[0];
    if (libraries && !result.supporting.includes(libraries)) result.supporting.push(libraries);
  }
  if (layout.header) {
    Deno.writeTextFileSync(`${options.tempDir}/header`, layout.header);
    (result.includes["include-in-header"] ??= []).push(`${options.tempDir}/header`);
  }
  const texts = layout.pieces.map((piece) =>
    typeof piece === "string" ? piece : placed(piece.markdown ?? cells.shift(), piece, options.format)
  );
  result.markdown = texts.join("").replace(/^\n+/, "");
  if (layout.pieces.some((piece) => "markdown" in Object(piece))) {
    result.postProcess = options.format.render["code-link"];
    // knitr's engine always adds this filter. It costs a pass over the page, so it is added only if needed.
    if (PAGE_BREAK.test(result.markdown)) result.filters.push("rmarkdown/pagebreak.lua");
  }
  // A page gets its draft notice after the render, when all its findings are known.
  if (layout.draft && !quarto.format.isHtmlCompatible(options.format)) {
    const opening = result.markdown.match(/^(---\n[\s\S]*?\n---\n)?\s*(# .*\n)?/)[0];
    result.markdown = `${opening}\n${layout.draft}\n\n${result.markdown.slice(opening.length)}`;
  }
  return result;
}

// For `code-link`, which Quarto's knitr engine applies to the finished page.
// rmd.R is private to Quarto, and this is the engine's only use of such code. Tried with Quarto 1.9.38.
async function linkCode({ target, format, output, tempDir }) {
  const params = { input: target.input, format, output, preserve: [] };
  const request = JSON.stringify({ action: "postprocess", params, results: `${tempDir}/linked`, wd: Deno.cwd() });
  const done = await quarto.system.execProcess({ cmd: "Rscript", args: [quarto.path.resource("rmd/rmd.R")] }, request);
  if (!done.success) throw failure(`R could not link the code of ${target.source}`);
}

// Two renders of one project would write over each other's files, so the second one waits.
function waitForOtherRenders(project) {
  if (renderLock || Deno.args[0] !== "render" || project.isSingleFile) return;
  Deno.mkdirSync(`${project.dir}/.chiffres`, { recursive: true });
  renderLock = Deno.openSync(`${project.dir}/.chiffres/render.lock`, { create: true, write: true });
  renderLock.lockSync(true);
}

// With --no-render, or a page as its argument, Quarto would publish without running our scripts.
function checkBeforePublishing(project) {
  if (checkedToPublish || Deno.args[0] !== "publish") return;
  checkedToPublish = true;
  if (!chiffres(project, "pre-publish")) Deno.exit(1);
}

export default {
  name: "chiffres",
  defaultExt: ".qmd",
  defaultYaml: () => [],
  defaultContent: () => [],
  validExtensions: () => [".qmd"],
  // Even with no chunk, since a chapter may still quote a value.
  claimsFile: (file, extension) => extension.toLowerCase() === ".qmd" && isOurs(file),
  claimsLanguage: () => false,
  canFreeze: false,
  generatesFigures: true,

  init(api) {
    if (quarto) return;
    quarto = api;
    Deno.env.set("CHIFFRES_QUARTO", JSON.stringify([Deno.cwd(), ...Deno.args]));
    newSession();
    checkBeforePublishing({ dir: PROJECT_DIR });
  },

  launch(project) {
    waitForOtherRenders(project);
    return {
      name: "chiffres",
      canFreeze: false,
      markdownForFile: async (file) => sourceOf(file),

      async target(file, _quiet, markdown = sourceOf(file)) {
        const source = inspected && !markdown.value.includes("\n\n") ? readText(file) : markdown.value;
        const metadata = tolerant(quarto.markdownRegex.extractYaml, titled(project, file, source));
        return { source: file, input: file, markdown, metadata };
      },

      partitionedMarkdown: async (file) =>
        tolerant(quarto.markdownRegex.partition, titled(project, file, Deno.readTextFileSync(file))),

      async execute(options) {
        const { target, format, tempDir } = options;
        if (project.isSingleFile) throw failure(`${target.source} is not one of the files that _quarto.yml renders.`);
        const isEmbedded = format.pandoc["output-file"]?.endsWith(".embed.ipynb");
        if (!isEmbedded) markPage(nameIn(project, target.source));
        const layout = (isEmbedded ? layoutToEmbed : layoutFor)(project, target.source, format, tempDir);
        const result = await assemble(layout, options, project);
        updateTitles(format, result.markdown);
        // Quarto diffs this against our result to map error positions, at a quarter second a page.
        target.markdown = quarto.mappedString.fromString(result.markdown, target.source);
        return result;
      },

      dependencies: async () => ({ includes: {} }),
      postprocess: linkCode,

      async postRender({ input, file }) {
        if (unscripted.delete(input)) {
          const folder = project.getOutputDirectory();
          const env = { QUARTO_PROJECT_OUTPUT_DIR: folder, QUARTO_PROJECT_OUTPUT_FILES: `${folder}/${file}` };
          if (!chiffres(project, "post-render", { ...env, CHIFFRES_FROM_ENGINE: "1" })) throw failure(`chiffres refused ${file}`);
        }
        newSession();
      },
    };
  },
};
