// What the other scripts build their elements with.
"use strict";

// An element with these properties and children. A child that is a string stays text.
window.make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
