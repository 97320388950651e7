// Pyodide, away from the page, which can end it whatever the reader's code is doing.
let trial;

const start = async ({ folder, wheel, source }) => {
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: folder });
  await pyodide.loadPackage(folder + wheel, { messageCallback() {} });
  const decoder = new TextDecoder();
  const write = (bytes) => (postMessage({ printed: decoder.decode(bytes, { stream: true }) }), bytes.length);
  pyodide.setStdout({ write, isatty: true });
  pyodide.setStderr({ write, isatty: true });
  pyodide.setStdin({ error: true });
  trial = pyodide.runPython(`${source}\ntrial`);
};

const run = ({ code, name, calls }) => {
  const list = trial(code, name, calls);
  const answer = list.toJs();
  list.destroy();
  return answer;
};

onmessage = async ({ data }) => {
  try {
    postMessage({ answer: await (trial ? run(data) : start(data)) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
