// Stands in for the packages' own types, so that checking ours does not need them installed.

declare module "@colyseus/core";
declare module "@colyseus/schema";
declare module "@colyseus/sdk";
declare module "@colyseus/ws-transport";
declare module "node:process";
declare module "node:readline";
