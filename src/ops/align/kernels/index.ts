export * from "./uniforms";
export { describePlaces, matchDescriptors } from "./descriptors";
export { findAgreements, findPartners } from "./agreements";
