// Watch what the worker downloads. Pyodide only logs a failed download, and then waits for ever.

/** Report the bytes that arrive, and any failure. Returns a function that ends the watch. */
export function watchDownloads(onBytes, onFailure) {
  const { fetch } = self;
  const { instantiateStreaming } = WebAssembly;
  const fail = (message) => (error) => {
    onFailure(message);
    throw error;
  };

  self.fetch = async (address, options) => {
    const name = String(address).split("/").at(-1);
    const lost = fail(`${name} did not arrive`);
    const response = await fetch(address, options).catch(lost);
    // An archive's name changes with its contents, so an old page may ask for one that is gone.
    if (response.status === 404) onFailure(`${name} is missing, so reload the page`);
    else if (!response.ok) onFailure(`${name} got error ${response.status}`);
    else count(response.clone(), onBytes).catch(lost);
    return response;
  };
  // A network's sign-in page, for one, arrives whole and is not WebAssembly.
  WebAssembly.instantiateStreaming = (...parts) =>
    instantiateStreaming(...parts).catch(fail("its WebAssembly could not be loaded"));

  return () => {
    self.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  };
}

async function count(response, onBytes) {
  const reader = response.body.getReader();
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    onBytes(piece.value.length);
  }
}
