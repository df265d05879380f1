using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Pulls B only if A is false.</summary>
    [Task(Title = "Or")]
    [Input(Title = "A", Type = ValueType.Bool, Order = 0)]
    [Input(Title = "B", Type = ValueType.Bool, Order = 1)]
    [Output(Title = "Result", Type = ValueType.Bool, Order = 0)]
    public class Or : Task
    {
        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            return ResultData.Hold(data, Ports.Truth(data.getValue("A")) || Ports.Truth(data.getValue("B")));
        }
    }
}
