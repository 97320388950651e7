// Python and R, each in a worker. Ending the worker is the one way to stop code without a special HTTP header.
//
// Every wait has a limit, so each method of an engine ends in its result or rejects with a reason:
// "download", "slow" (the code ran too long), "crash", or the one that was given to `stop`.
"use strict";
{
  const HERE = new URL(".", document.currentScript.src);
  const ROOT = new URL("../../../../", HERE);
  const VENDOR = new URL("theme/vendor/", ROOT);
  const INDEX = new URL("moteurs.json", VENDOR);
  // How long the network may send nothing, a runtime may take to start, and the reader's code may run.
  const SILENCE_SECONDS = 30;
  const START_SECONDS = 60;
  const RUN_SECONDS = 10;
  const PROBE_SECONDS = 3;

  const fetched = async (url, signal, cache = "default") => {
    const response = await fetch(url, { signal, cache });
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response;
  };

  // Neither runtime tells its progress, so their files are first brought into the browser's cache.
  const download = async (folder, sizes, signal, onProgress) => {
    const total = Object.values(sizes).reduce((sum, size) => sum + size);
    let received = 0;
    const read = async (name) => {
      const reader = (await fetched(folder + name, signal)).body.getReader();
      for (let part; !(part = await reader.read()).done; ) onProgress((received += part.value.length), total);
    };
    await Promise.all(Object.keys(sizes).map(read));
  };

  const startPython = async ({ folder, sizes, source, signal, print }) => {
    const worker = new Worker(new URL("python-worker.js", HERE), { type: "module" });
    signal.addEventListener("abort", () => worker.terminate());
    const ask = (question) =>
      new Promise((resolve, reject) => {
        worker.onerror = reject;
        worker.onmessage = ({ data }) => {
          if ("printed" in data) print(data.printed);
          else if ("failure" in data) reject(new Error(data.failure));
          else resolve(data.answer);
        };
        worker.postMessage(question);
      });
    await ask({ folder, source, wheel: Object.keys(sizes).find((name) => name.endsWith(".whl")) });
    return ask;
  };

  let failedImports = 0;
  const startR = async ({ folder, source, signal, print }) => {
    // A browser remembers that a module failed, under its address.
    const { WebR, ChannelType } = await import(`${folder}webr.js${failedImports ? `?${failedImports}` : ""}`).catch((error) => {
      failedImports += 1;
      throw error;
    });
    signal.throwIfAborted();
    const r = new WebR({ baseUrl: folder, repoUrl: folder, channelType: ChannelType.PostMessage, createLazyFilesystem: false, RArgs: ["--quiet"] });
    signal.addEventListener("abort", () => r.close());
    await r.init();
    (async () => {
      for await (const { type, data } of r.stream()) if (type === "stdout" || type === "stderr") print(`${data}\n`);
    })();
    const direct = { captureStreams: false, captureConditions: false, captureGraphics: false };
    const trial = await r.evalR(source, direct);
    return (question) => r.evalRRaw("trial(code, name, calls)", "string[]", { env: { trial, ...question }, ...direct });
  };

  // A runtime that cannot fetch one of its files waits for ever, and says nothing.
  // This settles as `starting` does, or rejects as soon as the site cannot be reached.
  const whileOnline = (starting, signal) =>
    new Promise((resolve, reject) => {
      const probe = setInterval(() => fetched(INDEX, signal, "no-store").catch(reject), PROBE_SECONDS * 1000);
      signal.addEventListener("abort", () => clearInterval(probe));
      starting.then(resolve, reject).finally(() => clearInterval(probe));
    });

  class Engine {
    #life;
    #ask;
    #print;
    #timer;
    #startSeconds = START_SECONDS;
    #cases = new Map();

    constructor(language, script, start) {
      Object.assign(this, { language, script, start });
    }

    // Whatever is pending then rejects with this reason.
    stop(reason) {
      this.#life?.abort(reason);
      this.#life = this.#ask = this.#print = undefined;
    }

    // Replaces the limit on the work in progress.
    #limit(seconds, onLate) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(onLate, seconds * 1000);
    }

    #expectData() {
      this.#limit(SILENCE_SECONDS, () => this.stop("download"));
    }

    // A runtime that has failed is not used again.
    async #whileAlive(work, failure) {
      const { signal } = this.#life;
      let onAbort;
      const stopped = new Promise((_, reject) => signal.addEventListener("abort", (onAbort = reject)));
      try {
        return await Promise.race([work(signal), stopped]);
      } catch {
        if (!signal.aborted) this.stop(failure);
        throw signal.reason;
      } finally {
        clearTimeout(this.#timer);
        signal.removeEventListener("abort", onAbort);
      }
    }

    // Downloads and starts the language, unless it is running. `onProgress` gets the bytes received, and their total.
    async load(onProgress) {
      if (this.#ask) return;
      this.#life = new AbortController();
      this.#ask = await this.#whileAlive(async (signal) => {
        this.#expectData();
        const { folder: name, sizes } = (await (await fetched(INDEX, signal)).json())[this.language];
        const folder = new URL(`${name}/`, VENDOR).href;
        const source = await (await fetched(new URL(this.script, HERE), signal)).text();
        await download(folder, sizes, signal, (received, total) => {
          signal.throwIfAborted();
          this.#expectData();
          onProgress(received, total);
        });
        signal.throwIfAborted();
        this.#limit(this.#startSeconds, () => {
          // The device may only be slow, so the next try gets longer.
          this.#startSeconds *= 2;
          this.stop("download");
        });
        const print = (text) => signal.aborted || this.#print?.(text);
        return whileOnline(this.start({ folder, sizes, source, signal, print }), signal);
      }, "download");
    }

    // The content of a workshop's file of cases, whose address is from the site's root. Call it after `load`.
    async fetchCases(file) {
      const read = async (signal) => {
        this.#expectData();
        return (await fetched(new URL(file, ROOT), signal)).json();
      };
      if (!this.#cases.has(file)) this.#cases.set(file, await this.#whileAlive(read, "download"));
      return this.#cases.get(file);
    }

    // The trial's reports, which verdict.js describes. `print` gets what the code prints. Call it after `load`.
    run(code, name, calls, print) {
      this.#print = print;
      return this.#whileAlive(() => {
        this.#limit(RUN_SECONDS, () => this.stop("slow"));
        return this.#ask({ code, name, calls });
      }, "crash");
    }
  }

  window.engines = { python: new Engine("python", "trial.py", startPython), r: new Engine("r", "trial.R", startR) };
}
