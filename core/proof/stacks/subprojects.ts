import { join } from "node:path";
import { openProject, type Project } from "./project.ts";

const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|manage\.py|go\.mod|Cargo\.toml|pubspec\.yaml|pom\.xml|(build|settings)\.gradle(\.kts)?|.*\.slnx?)$/;
/** These hold a project in each of their folders. */
const COLLECTION = /^(apps|packages|services|libs|modules|crates|projects)$/;
/** What has a manifest, but is no part of the product or cannot be checked without a device or a server. */
const ASIDE =
  /^(docs?|website|examples?|samples?|demos?|templates?|tests?|e2e|fixtures|testdata|bench(marks?)?|scripts|tools|vendor|third[-_]party|node_modules|dist|build|out|target|android|ios)$/i;
/** The name goes into a command for any shell. */
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u;

interface Subproject {
  /** From the repository's root, with forward slashes. */
  folder: string;
  subproject: Project;
}

/** The projects of a monorepo: `backend`, `apps/web` and the like. A submodule is another repository. */
export async function subprojectsOf(top: Project): Promise<Subproject[]> {
  async function within(project: Project, prefix: string): Promise<Subproject[]> {
    const names = project.folders.filter((name) => PLAIN_NAME.test(name) && !ASIDE.test(name));
    const found = names.toSorted().map(async (name) => {
      const subproject = await openProject(join(project.root, name), top.env, top);
      if (subproject.has(".git")) return [];
      if (subproject.names.some((file) => MANIFEST.test(file))) return [{ folder: prefix + name, subproject }];
      return project === top && COLLECTION.test(name) ? within(subproject, `${name}/`) : [];
    });
    return (await Promise.all(found)).flat();
  }
  return within(top, "");
}
