// Requests to the studio's server. A failure is thrown as {message, hint, span}.

async function ask(name, question) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(`${name}${location.search}`, options).catch(() => {
    throw { message: "The studio has ended.", hint: "Copy your query, and start raq2sql studio again." };
  });
  if (response.ok) return response.json();
  if (response.status === 422) throw await response.json();
  throw {
    message: `The studio could not answer (${response.status} ${response.statusText}).`,
    hint: "Its terminal may say why.",
  };
}

// Makes an `ask` that gives null in place of an answer which a later question, or `forget`, has overtaken.
function latestOnly(name) {
  let latest = 0;
  async function askLatest(question) {
    const number = ++latest;
    try {
      const answer = await ask(name, question);
      return number === latest ? answer : null;
    } catch (failure) {
      if (number === latest && !failure.isSuperseded) throw failure;
      return null;
    }
  }
  return Object.assign(askLatest, { forget: () => latest++ });
}
