import {
  columns,
  confirmation,
  lines,
  List,
  pane,
  Screen,
  Scroller,
  textPrompt,
  theme,
} from "../../../cli/screens/kit/index.ts";
import { ArcherError } from "../../../core/protocol/index.ts";

// The smallest screen that uses each part of the kit.
const screen = new Screen(process.env);
const [list, scroller] = [new List(), new Scroller()];
const fruits = ["apple", "文档 pear", "plum"];
const numbers = Array.from({ length: 100 }, (_, index) => `line ${index + 1}`);

async function add() {
  const validate = (text: string) => (text ? undefined : "A name, please");
  const name = await screen.ask(textPrompt({ title: "New fruit", suggestions: () => ["lemon", "melon"], validate }));
  if (name) fruits.push(name);
}

async function remove() {
  if (await screen.ask(confirmation({ title: `Delete ${list.selected(fruits)}?` }, "delete"))) {
    fruits.splice(list.index, 1);
    screen.flash("Deleted");
  }
}

function refuse() {
  throw new ArcherError("refused", "Not \x1b[2Jnow", { cure: "Try later." });
}

function crash() {
  setTimeout(() => {
    throw new Error("the sample crashed");
  });
}

function lend() {
  return screen.suspend(async () => {
    console.log("type a line");
    process.stdin.resume();
    await new Promise((resolve) => process.stdin.once("data", resolve));
  });
}

await screen.show({
  draw: ({ width }) =>
    columns(
      [24, pane({ title: "Fruits", ink: "accent" }, list.draw(fruits, { row: (fruit) => fruit }))],
      [
        { share: 1 },
        pane(
          { title: "Numbers", foot: () => scroller.position },
          scroller.draw(() => numbers),
        ),
      ],
      [16, lines([theme.good(`${width} columns`)])],
    ),
  keys: () => [
    ...list.keys(fruits.length),
    ...scroller.pageKeys(),
    { keys: ["a"], label: "add", run: add },
    { keys: ["d"], label: "delete", run: remove },
    { keys: ["r"], run: refuse },
    { keys: ["x"], run: crash },
    { keys: ["s"], run: lend },
    { keys: ["q"], label: "quit", run: () => screen.close() },
  ],
});
console.log(fruits.join(","));
