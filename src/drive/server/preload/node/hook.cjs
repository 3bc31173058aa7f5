'use strict';

/**
 * Has `notice` called before each call of a method, which keeps its name and properties.
 * @param {any} owner
 * @param {string} method
 * @param {(self: any, args: any[]) => void} notice
 */
function before(owner, method, notice) {
  owner[method] = new Proxy(owner[method], {
    apply(original, self, args) {
      notice(self, args);
      return Reflect.apply(original, self, args);
    },
  });
}

module.exports = { before };
