import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  Button,
  Card,
  type Column,
  DataTable,
  Dialog,
  DialogActions,
  ErrorNotice,
  Form,
  FormField,
  Input,
  Select,
  Submit,
  Time,
} from "@/components/ui";
import type { Role } from "@/lib/permissions";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { optionsOf, ROLES } from "./grants";
import { ShownOnce } from "./shown-once";

export function InviteDialog(): ReactNode {
  const trigger = (
    <Button variant="primary">
      <Plus /> Invite
    </Button>
  );
  return (
    <Dialog trigger={trigger} title="Invite someone" description="You get a link to pass on.">
      <InviteForm />
    </Dialog>
  );
}

function InviteForm(): ReactNode {
  const [role, setRole] = useState<Role>("engineer");
  const create = useMutation(useTRPC().access.createInvite.mutationOptions());
  if (create.data) {
    return (
      <ShownOnce label="Invitation link" secret={create.data.link}>
        It creates one account, within 7 days.
      </ShownOnce>
    );
  }
  return (
    <Form state={create} onSubmit={(value) => create.mutate({ role, note: value("note") })}>
      <FormField name="note" label="For" hint="Optional. It helps you tell open invitations apart.">
        <Input name="note" autoComplete="off" />
      </FormField>
      <FormField name="role" label="Role" hint={ROLES[role]}>
        <Select value={role} onChange={(event) => setRole(event.target.value as Role)}>
          {optionsOf(ROLES)}
        </Select>
      </FormField>
      <DialogActions>
        <Submit>Create link</Submit>
      </DialogActions>
    </Form>
  );
}

export function OpenInvitations(): ReactNode {
  const trpc = useTRPC();
  const { data: invites = [] } = useQuery(trpc.access.invites.queryOptions());
  const revoke = useMutation(trpc.access.revokeInvite.mutationOptions());
  const columns: Column<RouterOutputs["access"]["invites"][number]>[] = [
    { header: "For", cell: ({ note }) => note || <span className="text-muted">Anyone with the link</span> },
    { header: "Role", width: "w-24", cell: ({ role }) => <Badge>{role}</Badge> },
    {
      header: "Expires",
      width: "w-28",
      hideBelow: "sm",
      cell: ({ expiresAt }) => <Time value={expiresAt} className="text-muted" />,
    },
    {
      header: "Revoke",
      hideHeader: true,
      width: "w-22",
      align: "right",
      wrap: true,
      cell: ({ id }) => (
        <Button size="sm" disabled={revoke.isPending} onClick={() => revoke.mutate({ id })}>
          Revoke
        </Button>
      ),
    },
  ];
  return (
    <>
      <ErrorNotice error={revoke.error} />
      {invites.length > 0 && (
        <Card flush title="Open invitations">
          <DataTable label="Invitations" rows={invites} columns={columns} rowKey={({ id }) => id} />
        </Card>
      )}
    </>
  );
}
