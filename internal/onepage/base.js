"use strict";

// Go writes an empty slice as null.
const data = JSON.parse(document.getElementById("data").textContent, (_, value) => value ?? []);

// el makes an element. A string among its children becomes text, never markup,
// and a child that is false or empty is left out.
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
const number = n => n.toLocaleString("en");
