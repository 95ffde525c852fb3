// Asks for the page again and again, until the answer is the table.

const NOT_YET = 503;
const PAUSE = 500;

const notices = document.getElementById("notices");

async function look() {
  try {
    const response = await fetch(location.href);
    if (response.status !== NOT_YET) return location.reload();
    const news = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("notices");
    if (!news.isEqualNode(notices)) notices.replaceChildren(...news.childNodes);
  } catch {
    // Nobody listens for a moment, while the table takes over.
  }
  setTimeout(look, PAUSE);
}

setTimeout(look, PAUSE);
