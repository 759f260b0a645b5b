// What tools/build.ts supplies.
declare module "built:glue" {
  const instantiate: import("./core/library").Glue;
  export default instantiate;
}
declare module "built:page" {
  export const packedCore: string;
  export const workerCode: string;
}
