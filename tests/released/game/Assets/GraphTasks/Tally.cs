using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace Game.Tasks
{
    /// <summary>An example to edit: adds Amount to a total each time that it runs.</summary>
    [Task(Title = "Tally")]
    [Input(Title = "Sync", Order = 0)]
    [Input(Title = "Amount", Type = ValueType.Float, Order = 1)]
    [Output(Title = "Sync", Order = 0)]
    [Output(Title = "Total", Type = ValueType.Float, Order = 1)]
    public class Tally : Task
    {
        public float initial;

        // Every agent shares the task, so what one run remembers goes here.
        class Memory : RuntimeTaskData
        {
            public RuntimeValueData total;
        }

        public override RuntimeTaskData createTaskData()
        {
            return new Memory { total = new RuntimeValueData("Total") { type = ValueType.Float, fValue = initial } };
        }

        // A handler is a non-public method that is named exactly like its port.
        void Sync(RuntimeTaskData data)
        {
            RuntimeValueData amount = data.getValue("Amount");
            if (amount != null)
            {
                Total(data).fValue += amount.fValue;
            }
            data.sync("Sync");
        }

        RuntimeValueData Total(RuntimeTaskData data)
        {
            return ((Memory)data).total;
        }
    }
}
