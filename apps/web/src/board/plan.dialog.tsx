import { useNavigate } from '@tanstack/react-router';
import { work } from '../api/clients.js';
import { TextDialog } from '../design/text.dialog.js';
import { useProject } from '../projects/project.hook.js';

export default function PlanDialog({ onClose }: { onClose: () => void }) {
  const { project, workflow } = useProject();
  const navigate = useNavigate();
  const filed =
    workflow.columns.find(({ flags }) => flags.includes('agent_files_here')) ?? workflow.columns[0];

  async function plan(goal: string) {
    const { key } = await work.planGoal({ project: project.key, goal });
    await navigate({
      to: '/projects/$project/cards/$card/transcript',
      params: { project: project.key, card: key },
    });
  }

  return (
    <TextDialog
      title={`Plan work for ${project.name}`}
      explanation={`The agent ${workflow.planner} reads the repository and suggests cards for your goal. They are filed in ${filed?.name}.`}
      label="Goal"
      button="Plan"
      send={plan}
      onClose={onClose}
    />
  );
}
