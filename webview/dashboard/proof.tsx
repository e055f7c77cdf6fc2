import type { ComponentChildren, VNode } from "preact";
import {
  checkLabel,
  findingPlace,
  findingStatus,
  listSome,
  oneLine,
  proofTallies,
  uncommittedGroups,
} from "../../core/protocol/index.ts";
import { findingActions } from "../actions.ts";
import { checkLook, criterionLook, findingLook, type Look } from "../looks.ts";
import { placeOf } from "../places.ts";
import type { DashboardPage } from "../messages.ts";
import { Buttons, Icon, Link, Section } from "../parts.tsx";

export function ProofSections({ state, live }: DashboardPage): VNode {
  const { checks, findings, criteria } = state.proof;
  const tallies = proofTallies(state.proof);
  const run = state.id;
  return (
    <div class="proof">
      <List title="Checks" note={tallies.checks}>
        {checks.map((check) => (
          <Item key={check.command} look={checkLook(check)} text={check.command}>
            {checkLabel(check)}
            {check.last && (
              <Link action="openCheckLog" target={{ run, check: check.command }}>
                output
              </Link>
            )}
          </Item>
        ))}
      </List>
      <List title="Findings" note={tallies.findings}>
        {findings.map((finding) => (
          <Item
            key={finding.id}
            look={findingLook(finding)}
            text={`${finding.id} ${finding.title}`}
            buttons={
              <Buttons iconsOnly actions={findingActions(state, finding, live)} target={{ run, finding: finding.id }} />
            }
          >
            {findingStatus(finding)}
            {finding.file && (
              <Link action="openFile" target={{ run, file: finding.file, line: finding.line }}>
                {oneLine(findingPlace(finding)!)}
              </Link>
            )}
          </Item>
        ))}
      </List>
      <List title="Acceptance criteria" note={tallies.criteria}>
        {criteria.map((criterion) => (
          <Item key={criterion.id} look={criterionLook(criterion)} text={`${criterion.id} ${criterion.text}`}>
            {criterion.status}
            {criterion.evidence.map((place) => (
              <Link key={place} action="openFile" target={{ run, file: place, ...placeOf(place) }}>
                {oneLine(place)}
              </Link>
            ))}
          </Item>
        ))}
      </List>
      <List title="Not committed">
        {uncommittedGroups(state).map(({ label, files }) => (
          <Item key={label} look={{ icon: "info", tone: "muted" }} text={label}>
            {oneLine(listSome(files), 600)}
          </Item>
        ))}
      </List>
    </div>
  );
}

function List({ title, note, children }: { title: string; note?: string; children: VNode[] }): VNode | null {
  if (children.length === 0) return null;
  return (
    <Section title={title} note={note}>
      <ul>{children}</ul>
    </Section>
  );
}

function Item(props: { look: Look; text: string; buttons?: VNode; children: ComponentChildren }): VNode {
  return (
    <li class="item">
      <Icon {...props.look} />
      <div>
        {oneLine(props.text)}
        <div class="row muted">{props.children}</div>
      </div>
      {props.buttons}
    </li>
  );
}
