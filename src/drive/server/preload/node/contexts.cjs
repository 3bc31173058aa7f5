// Gives each `vm` context the virtual clock and the seeded chance. It has no timers of its own.

'use strict';

const vm = require('node:vm');

const { before } = require('./hook.cjs');
const limits = require('./limits.cjs');
const time = require('./time.cjs');

/** @type {WeakSet<vm.Context>} */
const adopted = new WeakSet();

/** @param {vm.Context} context */
function adopt(context) {
  if (!(Object(context) === context && vm.isContext(context)) || adopted.has(context)) return;
  adopted.add(context);
  const global = vm.runInContext('this', context);
  if (context === global || !('Math' in context)) global.Math.random = Math.random;
  // The server has given the context a `Date`, or taken it away.
  if (context !== global && 'Date' in context) return;
  time.replaceDates(global);
  limits.watchTemporal(global);
}

function install() {
  before(vm.Script.prototype, 'runInContext', (_, [context]) => adopt(context));
  before(vm, 'compileFunction', (_, [, , options]) => adopt(options?.parsingContext));
  const createContext = new Proxy(vm.createContext, {
    apply(original, self, args) {
      const context = Reflect.apply(original, self, args);
      adopt(context);
      return context;
    },
  });
  Object.assign(vm, { createContext });
}

module.exports = { install };
