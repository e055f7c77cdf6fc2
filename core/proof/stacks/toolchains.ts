import type { Project } from "./project.ts";

/** The stacks whose one tool knows how to check a project. */
export const TOOLCHAINS = [dartChecks, goChecks, rustChecks, dotnetChecks, jvmChecks];

function goChecks(project: Project): string[] {
  return project.has("go.mod") && project.hasTool("go") ? ["go vet ./...", "go test ./..."] : [];
}

async function rustChecks(project: Project): Promise<string[]> {
  if (!project.has("Cargo.toml") || !project.hasTool("cargo")) return [];
  // Where the root of a workspace is a package too, cargo tests only that one.
  return [/^\[workspace\]/m.test(await project.read("Cargo.toml")) ? "cargo test --workspace" : "cargo test"];
}

async function dartChecks(project: Project): Promise<string[]> {
  if (!project.has("pubspec.yaml")) return [];
  const tool = /\bsdk:\s*["']?flutter\b/.test(await project.read("pubspec.yaml")) ? "flutter" : "dart";
  if (!project.hasTool(tool)) return [];
  return [`${tool} analyze`, ...(project.has("test") ? [`${tool} test`] : [])];
}

function dotnetChecks(project: Project): string[] {
  const candidates = project.names.filter((name) => /\.(slnx?|[cf]sproj|vbproj)$/.test(name));
  if (candidates.length === 0 || !project.hasTool("dotnet")) return [];
  if (candidates.length === 1) return ["dotnet test"];
  // Among several, dotnet has to be told which.
  return candidates.filter((name) => /^[\w. -]+\.slnx?$/.test(name)).map((name) => `dotnet test "${name}"`);
}

function jvmChecks(project: Project): string[] {
  const command = (tool: string, wrapper: string, windowsWrapper: string, task: string): string[] => {
    const [file, prefix] = process.platform === "win32" ? [windowsWrapper, ".\\"] : [wrapper, "./"];
    const hasJava = project.hasTool("java") || Boolean(project.env.JAVA_HOME);
    if (project.has(file) && hasJava) return [`${prefix}${file} ${task}`];
    return project.hasTool(tool) ? [`${tool} ${task}`] : [];
  };
  if (project.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) {
    return command("gradle", "gradlew", "gradlew.bat", "test");
  }
  return project.has("pom.xml") ? command("mvn", "mvnw", "mvnw.cmd", "-B test") : [];
}
