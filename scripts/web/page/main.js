// Mounts the page's one machine, or the one that the address names. With none named, it shows the shelf.
const shelf = document.querySelector(".shelf");
const shelfTitle = document.title;
const root = document.querySelector("main");
let running = null;
let visits = 0;

async function route() {
  const visit = ++visits;
  const templates = [...document.querySelectorAll("template[data-machine]")];
  const template = templates.find(({ dataset }) => !shelf || `#${dataset.machine}` === location.hash);
  running?.close();
  running = null;
  root.replaceChildren();
  document.title = shelfTitle;
  if (shelf) shelf.hidden = Boolean(template);
  if (!template) return;

  root.append(template.content.cloneNode(true));
  root.dataset.machine = template.dataset.machine;
  document.title = root.querySelector("h1").textContent;
  scrollTo(0, 0);
  try {
    const machine = JSON.parse(root.querySelector("script.description").textContent);
    const chip = await Chip.load(machine);
    if (visit === visits) running = new Page(root, machine, chip); // Unless another was chosen meanwhile.
  } catch (error) {
    root.querySelector(".trouble")?.append(WORDS.cannotRun);
    throw error;
  }
}

if (shelf) addEventListener("hashchange", route);
route();
