import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { useStatus } from './data/status.ts';
import { LinkedAgentTask } from './features/agents/agent-tasks.tsx';
import { Assistant } from './features/assistant/assistant.tsx';
import { Backups } from './features/backups/backups.tsx';
import { Chores } from './features/chores/chores.tsx';
import { Quarantine } from './features/quarantine/quarantine.tsx';
import { LinkedRun } from './features/receipts/linked-run.tsx';
import { Receipts } from './features/receipts/receipts.tsx';
import { Settings } from './features/settings/settings.tsx';
import { Space } from './features/space-map/space.tsx';
import { Today } from './features/today/today.tsx';
import { Watchers } from './features/watchers/watchers.tsx';
import { Welcome } from './features/welcome/welcome.tsx';
import { Gone } from './routing/gone.tsx';
import { decodePart, readId } from './routing/routes.ts';

/** `route` is still encoded. The router's own location is half decoded, which would garble an id that holds a `%`. */
export function Screens({ route }: { route: string }): ReactNode {
  const Home = useStatus().firstRun ? Welcome : Today;
  return (
    <Switch location={route}>
      <Route path="/">
        <Home />
      </Route>
      <Route path="/today">
        <Home />
      </Route>
      <Route path="/approvals/:id">{({ id }) => <Home approval={id} />}</Route>
      <Route path="/agents/:id">{({ id }) => <LinkedAgentTask key={id} id={readId(id)} />}</Route>
      <Route path="/chores/:id?/:file?">
        {({ id, file }) => <Chores id={decodePart(id)} file={decodePart(file)} />}
      </Route>
      <Route path="/space">
        <Space />
      </Route>
      <Route path="/backups">
        <Backups />
      </Route>
      <Route path="/receipts">
        <Receipts />
      </Route>
      <Route path="/runs/:id">{({ id }) => <LinkedRun key={id} id={readId(id)} />}</Route>
      <Route path="/watchers/:chore?/:metric?">
        {({ chore, metric }) => <Watchers chore={decodePart(chore)} metric={decodePart(metric)} />}
      </Route>
      <Route path="/alerts">
        <Watchers overview="alerts" />
      </Route>
      <Route path="/decisions">
        <Watchers overview="decisions" />
      </Route>
      <Route path="/concerns">
        <Watchers overview="concerns" />
      </Route>
      <Route path="/quarantine">
        <Quarantine />
      </Route>
      <Route path="/assistant/:id?">{({ id }) => <Assistant conversation={readId(id)} />}</Route>
      <Route path="/settings/:part?">{({ part }) => <Settings forAssistant={part === 'assistant'} />}</Route>
      <Route>
        <div className="page">
          <h1>There is no such page</h1>
          <Gone>This link leads nowhere in Aromba. Choose a screen in the sidebar.</Gone>
        </div>
      </Route>
    </Switch>
  );
}
