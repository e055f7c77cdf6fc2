export const books = [
  { title: "The Left Hand of Darkness", author: "Ursula K. Le Guin" },
  { title: "A Wizard of Earthsea", author: "Ursula K. Le Guin" },
  { title: "Pride & Prejudice", author: "Jane Austen" },
  { title: "Things Fall Apart", author: "Chinua Achebe" },
  { title: "A Tour of C++", author: "Bjarne Stroustrup" },
];
