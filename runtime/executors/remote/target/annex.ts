// The entry of dist/remote/annex.cjs: what the supervisor needs only for a first or a failed launch.
export { pruneTrees } from "./prune-trees.js";
export { holdsDigest, receiveTree } from "./receive-tree.js";
export { survey } from "./survey.js";
