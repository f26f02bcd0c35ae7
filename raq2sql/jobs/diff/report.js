// Each version opens at its first mark.
for (const viewer of document.querySelectorAll(".viewer")) {
  reveal([...viewer.querySelectorAll(".mark")]);
}
