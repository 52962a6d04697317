// Gives each image a plain picture of the size that it names.
for (const image of document.querySelectorAll("img[data-size]")) {
  const [width, height] = image.dataset.size.split(" ");
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { fillStyle: "#cde" }).fillRect(0, 0, width, height);
  image.src = canvas.toDataURL();
}
